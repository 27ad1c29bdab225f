//! Optimized loops over Rust's own values. Their fast versions exist only without debug assertions, which is how this
//! package is always built.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};

use koru::koru;

/// Counts how often it is compared.
struct Watched<'c>(i32, &'c Cell<usize>);

impl PartialEq<i32> for Watched<'_> {
    fn eq(&self, other: &i32) -> bool {
        self.1.set(self.1.get() + 1);
        self.0 == *other
    }
}

fn position(data: &[i32], wanted: i32, end: usize) -> Option<usize> {
    koru! {
        for(3..end)
        ! each i when data[i] == wanted -> Some(i)
        | done -> None
    }
}

#[test]
fn a_scan_of_a_rust_slice_finds_the_first_hit_anywhere() {
    let data: Vec<i32> = (0..400).map(|at| at / 2).collect();
    for wanted in 2..200 {
        assert_eq!(position(&data, wanted, 400), Some(wanted as usize * 2));
        assert_eq!(position(&data, wanted, 100_000), Some(wanted as usize * 2), "the end is never reached");
        let found = koru! {
            for(&data)
            ! each x when *x >= wanted and *x % 1000 != -1 -> Some(x)
            | done -> None
        };
        assert!(std::ptr::eq(found.unwrap(), &data[wanted as usize * 2]));
    }
    assert_eq!(position(&data, 0, 400), None, "it lies before the range");
    assert_eq!(position(&data, 150, 300), None, "it lies after the range");
}

#[test]
#[should_panic(expected = "the index is 400")]
fn a_scan_with_no_hit_faults_at_the_end_of_its_slice() {
    position(&[0; 400], 1, 500);
}

#[test]
fn a_guard_that_runs_rust_code_runs_once_for_each_element_up_to_the_hit() {
    let comparisons = Cell::new(0);
    let data: Vec<_> = (0..1000).map(|at| Watched(at, &comparisons)).collect();
    let by_index = koru! {
        for(0..data.len)
        ! each i when data[i] == 500 -> i
        | done -> 0
    };
    let by_item = koru! {
        for(&data)
        ! each x when *x == 500 -> x.0
        | done -> 0
    };
    assert_eq!((by_index, by_item, comparisons.get()), (500, 500, 1002));
}

#[test]
fn any_container_and_any_iterator_can_be_scanned() {
    fn holds<T: PartialEq>(items: impl IntoIterator<Item = T>, wanted: T) -> bool {
        koru! {
            for(items)
            ! each x when x == wanted -> true
            | done -> false
        }
    }
    assert!(holds(0..1000, 700) && holds(vec![String::from("a")], "a".into()) && !holds(&[1u8; 300], &2));
    let (ring, names): (VecDeque<u8>, HashMap<&str, u8>) = ((0..=255).collect(), [("a", 200)].into());
    let wanted = names["a"];
    let found = koru! {
        for(0..256)
        ! each i when ring[i] == wanted -> i
        | done -> 0
    };
    assert_eq!(found, 200);
}

struct Samples {
    values: Vec<f32>,
    limit: f32,
}

impl Samples {
    fn clip_first(&mut self) -> bool {
        koru! {
            for(self.values.iter_mut())
            ! each value when *value > self.limit |> { *value = 0.0 } -> true
            | done -> false
        }
    }

    fn count_below(&self, end: usize) -> usize {
        koru! {
            capture { count: 0[usize] }
            ! as c |> for(0..end)
                ! each i when i < self.values.len() and self.values[i] < self.limit |> captured { count: c.count + 1 }
            | captured c -> c.count
        }
    }
}

#[test]
fn fields_of_self_can_be_scanned_and_folded() {
    let mut samples = Samples { values: (0..300u16).map(f32::from).collect(), limit: 199.5 };
    assert_eq!([150, 300, 5000].map(|end| samples.count_below(end)), [150, 200, 200]);
    assert!(samples.clip_first());
    assert_eq!(samples.values[199..202], [199.0, 0.0, 201.0]);
}

koru! {
    tor totals { xs: []i32, floor: i32 } -> { sum: i64, count: usize, highest: i32 }
    totals = capture { sum: 0[i64], count: 0[usize], highest: -5[i32] }
    ! as c |> for(xs)
        ! each x when x > floor |> captured { sum: c.sum + x, count: c.count + 1, highest: @max(c.highest, x) }
    | captured c -> c
}

#[test]
fn every_vector_unit_gives_the_same_fold_at_every_length() {
    let data: Vec<i32> = (0..70_000i32).map(|at| at.wrapping_mul(-1_640_531_535)).collect();
    for unit in [koru::VectorUnit::Baseline, koru::VectorUnit::Avx2, koru::VectorUnit::Avx512] {
        koru::limit_vector_unit(unit);
        for length in (0..200).chain([32_767, 32_768, 32_769, 70_000]) {
            let kept = || data[..length].iter().copied().filter(|&x| x > -1_000_000_000);
            let expected = (kept().map(i64::from).sum(), kept().count(), kept().fold(-5, i32::max));
            let found = totals(&data[..length], -1_000_000_000);
            assert_eq!((found.sum, found.count, found.highest), expected, "{unit:?}, {length} elements");
        }
    }
}

fn bytes_of(text: koru::Str) -> Vec<u8> {
    text.bytes().collect()
}

koru! {
    tor hidden-start { low: usize, high: usize, weights: []i64 } -> i64
    hidden-start = { assert!(low <= high) } |> capture { at: 0[usize], sum: 0 }
    ! as c |> for(low..high)
        ! each low |> { assert!(low < 100) } |> captured { sum: c.sum + weights[c.at], at: c.at +% 1 }
    | captured c -> c.sum

    tor hidden-end { rows: []i64, weights: []i64 } -> i64
    hidden-end = { assert!(!rows.is_empty()) } |> capture { at: 0[usize], sum: 0 }
    ! as c |> for(0..rows.len)
        ! reverse-each i |> { i + 1 }: rows |> { assert!(rows > 0) }
            |> captured { sum: c.sum + weights[c.at], at: c.at +% 1 }
    | captured c -> c.sum

    tor own-bytes { text: string } -> u8
    own-bytes = capture { sum: 0[u8], text }
    ! as c |> for(c.text.bytes())
        ! each byte |> captured { sum: c.sum +% byte }
    | captured c -> c.sum

    tor shout { text: string } -> string
    shout -> text ++ "!"

    tor moved-bytes { text: string } -> u8
    moved-bytes = shout(text): loud |> capture { sum: 0[u8] }
    ! as c |> for(bytes_of(loud))
        ! each byte |> captured { sum: c.sum +% byte }
    | captured c -> c.sum
}

#[test]
fn a_binding_in_a_loop_does_not_hide_its_bounds() {
    assert_eq!((hidden_start(2, 5, &[1, 10, 100]), hidden_end(&[0, 0], &[1, 10])), (111, 11));
}

#[test]
fn an_iterator_may_borrow_from_the_cell_or_use_up_a_binding() {
    assert_eq!((own_bytes("ab"), moved_bytes("ab")), (195, 228));
}

koru! {
    import std/grid
    import std/store

    state Totals

    std/grid:new(rows, size: 4) { sum: 0[i32] }
    std/store:new(all) { sum: 0[i64] }

    tor fill { xs: []i32, count: usize }
    fill = for(0..count)
    ! each row |> capture { sum: 0[i32] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum +% x }
        | captured c |> std/grid:stored { rows[row].sum: c.sum }

    tor add-pairs { xs: []i32, count: usize }
    add-pairs = for(0..count)
    ! each i |> std/store:stored { all.sum: all.sum + xs[2 * i] }

    tor stored {} -> i64
    stored -> all.sum + rows[3].sum
}

#[test]
fn what_a_loop_stored_before_it_faulted_stays() {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    let (mut totals, ones) = (Totals::new(), [1; 1000]);
    assert!(catch_unwind(AssertUnwindSafe(|| fill(&mut totals, &ones, 5))).is_err());
    assert_eq!(stored(&mut totals), 1000);
    assert!(catch_unwind(AssertUnwindSafe(|| add_pairs(&mut totals, &ones, 600))).is_err());
    assert_eq!(stored(&mut totals), 1500);
}
