//! Loops whose code depends on their length give the right result at every length, on both sides of each threshold.

use koru::koru;

koru! {
    import std/seq

    tor page { xs: []i32, first: usize, size: usize } -> i32
    page = std/seq:of(xs) |> std/seq:select(x => x * 3) |> std/seq:skip(n: first) |> std/seq:take(n: size) |> std/seq:sum()

    tor tail { xs: []i32, floor: i32 } -> i32
    tail = std/seq:of(xs) |> std/seq:skip-while(x => x < floor) |> std/seq:enumerate()
    |> std/seq:select(p => p.item ^ p.index as i32) |> std/seq:sum()

    tor differ { a: []i32, b: []i32, most: usize } -> bool
    differ = std/seq:of(a) |> std/seq:zip(with: b) |> std/seq:take(n: most) |> std/seq:any(p => p.left != p.right)

    tor newest { xs: []i32, size: usize } -> i32
    newest = std/seq:of(xs) |> std/seq:select(x => x & 7) |> std/seq:reverse() |> std/seq:take(n: size) |> std/seq:sum()

    tor quotients { xs: []i32, first: usize } -> i32
    quotients = std/seq:of(xs) |> std/seq:select(x => 100 / x) |> std/seq:skip(n: first) |> std/seq:sum()

    tor paired { a: []i32, b: []i32 } -> usize
    paired = std/seq:of(a) |> std/seq:select(x => 100 / x) |> std/seq:zip(with: b) |> std/seq:count()

    tor first-heavy-row { cells: []i32, width: usize, limit: i64 } -> ?usize
    first-heavy-row = for(0..3)
    ! each row |> capture { sum: 0[i64] }
        ! as c |> for(0..width)
            ! each column |> captured { sum: c.sum + cells[row * width + column] }
        | captured c when c.sum > limit -> row
    | done -> null

    tor digest { xs: []i32, floor: i32 } -> i64
    digest = capture { sum: 0[i64] }
    ! as c |> for(xs)
        ! each x when x >= floor |> captured { sum: c.sum + (x % 7 + x / 3) as i64 * 1_000_003 }
    | captured c -> c.sum

    tor shifted { xs: []i32, by: usize } -> i32
    shifted = capture { best: [0i32; 300] }
    ! as c |> for(by..xs.len)
        ! each i |> captured { best[i]: c.best[i - by] + xs[i] }
    | captured c -> c.best[xs.len - 1]
}

fn numbers(length: usize) -> Vec<i32> {
    (0..length as i32).map(|at| at * 37 % 101).collect()
}

#[test]
fn operators_that_cut_a_range_agree_with_iterators() {
    for length in 0..300 {
        let xs = numbers(length);
        for cut in [0, 1, 7, length / 2, length.saturating_sub(1), length, length + 1, usize::MAX] {
            assert_eq!(page(&xs, cut, 140), xs.iter().map(|x| x * 3).skip(cut).take(140).sum());
            assert_eq!(page(&xs, 2, cut), xs.iter().map(|x| x * 3).skip(2).take(cut).sum());
            assert_eq!(newest(&xs, cut), xs.iter().map(|x| x & 7).rev().take(cut).sum());
            let mut changed = numbers(200);
            changed[150] = -1;
            assert_eq!(differ(&xs, &changed, cut), length.min(cut) > 150);
        }
        for floor in [0, 50, 100, 101] {
            let rest = xs.iter().skip_while(|x| **x < floor);
            assert_eq!(tail(&xs, floor), rest.zip(0..).map(|(x, at)| x ^ at).sum());
        }
    }
}

#[test]
#[should_panic(expected = "divide by zero")]
fn a_skipped_element_still_faults() {
    quotients(&[1, 0, 2, 3], 3);
}

#[test]
fn the_first_element_without_a_partner_is_the_last_to_be_computed() {
    assert_eq!(paired(&[1, 2, 3, 0], &[0, 0]), 2);
    assert!(std::panic::catch_unwind(|| paired(&[1, 2, 0, 4], &[0, 0])).is_err());
}

#[test]
fn a_nest_leaves_from_inside_its_dispatch() {
    for width in 1..200 {
        let cells: Vec<i32> = (0..3 * width).map(|at| (at / width) as i32).collect();
        assert_eq!(first_heavy_row(&cells, width, 0), Some(1));
        assert_eq!(first_heavy_row(&cells, width, width as i64), Some(2));
        assert_eq!(first_heavy_row(&cells, width, 2 * width as i64), None);
        assert_eq!(first_heavy_row(&cells[..2 * width], width, 0), Some(1), "the missing row is never reached");
    }
    assert_eq!(first_heavy_row(&[], 0, 0), None);
}

#[test]
#[should_panic(expected = "the index is 250")]
fn a_nest_faults_in_the_row_that_is_short() {
    first_heavy_row(&[0; 250], 100, 0);
}

#[test]
fn a_fold_over_a_rust_iterator_takes_each_item_once() {
    for length in 0..200 {
        let (xs, taken) = (numbers(length), std::cell::Cell::new(0));
        let items = xs.iter().inspect(|_| taken.set(taken.get() + 1));
        let sum = koru! {
            capture { sum: 0[i64] }
            ! as c |> for(items)
                ! each x |> captured { sum: c.sum + i64::from(*x) }
            | captured c -> c.sum
        };
        assert_eq!((sum, taken.get()), (xs.iter().copied().map(i64::from).sum(), length));
    }
}

#[test]
fn a_sampled_guard_gives_the_same_sum_whether_it_is_rare_or_common() {
    for (length, floor) in [0, 511, 512, 513, 2000].into_iter().flat_map(|n| [0, 50, 100, 101].map(|floor| (n, floor)))
    {
        let xs = numbers(length);
        let expected = xs.iter().filter(|x| **x >= floor).map(|x| i64::from(x % 7 + x / 3) * 1_000_003).sum();
        assert_eq!(digest(&xs, floor), expected);
    }
}

#[test]
fn a_round_sees_what_an_earlier_one_wrote() {
    for by in 1..70 {
        assert_eq!(shifted(&[1; 300], by), (299 / by) as i32);
    }
}
