//! Calls between blocks, modules and crates.

use koru::koru;
use koru_example_logs::read_log as lines;

mod numbers {
    fn helper(n: i64) -> i64 {
        n * 100
    }

    koru::koru! {
        pub(crate) tor scaled { n: i64 } -> i64
        scaled -> helper(n)

        pub tor padded<T> { items: Vec<T> = Vec::new(), width: i64 = helper(1), fill: &str = "." } -> usize
        padded -> items.len() + fill.len() + width as usize

        tor double { n: i64 } -> i64
        double -> n * 2

        pub tor evens { below: i64, step: i64 = 1 }
        ! even { value: i64, label: string }
        #[cfg(any())]
        ! gone i64
        | done []i64
        #[cfg(not(test))]
        | untested

        evens = for(0..below)
        ! each i when i % 2 == 0 |> double(n: @intCast(i)): value |> even(value: value * step, label: "even")
        #[cfg(any())]
        ! each _ |> gone(1)
        | done => done [1, 2]

        pub tor is-even { n: u32 } -> bool
        is-even = if(n == 0) | then -> true | else |> super::is_odd(n: n - 1): odd -> odd

        pub tor total { points: []{ x: i64, y: i64 } } -> i64
        total -> points[0].x + points[1].y

        pub tor first { points: []{ x: i64, y: i64 } } -> { x: i64, y: i64 }
        first -> points[0]
    }
}

use numbers::{evens, is_even, scaled};

fn helper(n: i64) -> i64 {
    -n
}

koru! {
    pub tor is-odd { n: u32 } -> bool
    is-odd = if(n == 0) | then -> false | else |> is-even(n: n - 1): even -> even
}

#[test]
fn a_rust_name_means_what_it_meant_where_it_was_written() {
    assert_eq!(koru! { scaled(n: helper(2)): n -> n }, -200);
    assert_eq!(koru! { numbers::padded(items: vec!['a']): n -> n }, 102);
}

#[test]
fn a_flow_reaches_private_tors_and_keeps_its_cfg() {
    let mut seen = Vec::new();
    let rest = koru! {
        evens(below: 5)
        ! even e |> { seen.push((e.value, e.label.len())) }
        | done rest -> rest
    };
    assert_eq!((seen, rest), (vec![(0, 4), (4, 4), (8, 4)], &[1, 2][..]));
}

#[test]
fn two_blocks_call_each_other() {
    assert!(is_odd(7) && !is_even(7));
}

#[test]
fn the_fold_follows_calls_through_blocks() {
    const ODD: bool = koru! { [comptime] is-odd(n: 9): odd -> odd };
    const { assert!(ODD) };
}

#[test]
fn records_of_one_shape_pass_between_tors() {
    let sum = koru! {
        const { points: [{ x: 1, y: 2 }, { y: 4, x: 3 }] }
        crate::across::numbers::total(points: &points): t |> self::numbers::first(points: &points): p -> t + p.y
    };
    assert_eq!(sum, 7);
}

#[test]
fn a_tor_of_another_crate_is_called_under_any_name() {
    let mut levels = String::new();
    let read = koru! {
        lines(input: &b"A,x\nB,y\n"[..])
        ! row { level } |> { levels += level } -> true
        | done n -> n
        | stopped _ -> 0
        | failed _ -> 0
    };
    assert_eq!((read, &*levels), (2, "AB"));
}

#[test]
fn blocks_in_a_function_call_each_other() {
    koru! {
        tor one {} -> i64
        one -> 1
    }
    koru! {
        tor two {} -> i64
        two = one(): n -> n + 1
    }
    assert_eq!(koru! { two(): a |> one(): b -> a + b }, 3);
}

mod included {
    koru::include_koru!("tests/embedding/flows/stock.k");
}

#[test]
fn a_file_gives_the_same_items() {
    use included::order;

    assert!(matches!(order(3), order::Outcome::Priced(order::Priced { cents: 750 })));
    assert_eq!(koru! { order(count: 0) | priced p -> p.cents | refused why -> why.len as i64 }, 7);
    const CENTS: i64 = koru! { [comptime] order(count: 2) | priced p -> p.cents | refused _ -> 0 };
    assert_eq!(CENTS, 500);
}

mod tally {
    koru::koru! {
        import std/store
        pub state World
        std/store:new(tally) { total: 0[i64], calls: 0[i64] }

        pub tor add { below: i64 }
        add = super::evens(below)
        ! even e |> std/store:stored { tally.total: tally.total + e.value }
        | done _ |> _

        pub tor same { n: i64 } -> i64
        same -> n
        same -> *
        | result _ |> std/store:stored { tally.calls: tally.calls + 1 }

        pub tor get {} -> i64
        get -> tally.total * 100 + tally.calls
    }
}

#[test]
fn a_store_may_be_reached_only_from_a_tap_or_from_the_arm_of_another_blocks_tor() {
    let state = &mut tally::World::new();
    assert_eq!(koru! { tally::add(state, below: 5) |> tally::same(state, n: 1): _ |> tally::get(state): n -> n }, 1201);
}

koru! {
    tor weigh { kg: i64 }
    ! reading i64
    | done { kg: i64, exact: bool }

    weigh = reading(kg) => done { kg, exact: true }
    weigh|rough = round(kg): rounded |> reading(rounded) => done { kg: rounded, exact: false }

    tor round { kg: i64 } -> i64
    round -> kg / 10 * 10
}

#[test]
fn a_call_chooses_a_variant_of_another_block() {
    let mut readings = Vec::new();
    let done: weigh::Done = koru! {
        weigh|rough(kg: 47)
        ! reading kg |> { readings.push(kg) }
        | done d -> d
    };
    assert_eq!((readings, done.kg, done.exact), (vec![40], 40, false));
}
