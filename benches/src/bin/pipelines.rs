//! Pipelines against the loop that they stand for, iterators and `itertools`.

use std::collections::HashMap;

use itertools::Itertools;
use koru::Source;
use koru_benches::{Row, Table, black_box, noise};

koru::koru! {
    import std/seq

    tor tripled-above { xs: []const i32, floor: i32 } -> source<i32>
    tripled-above = std/seq:where(from: xs, x => x > floor) |> std/seq:select(x => x *% 3)

    #[inline(never)]
    tor piped { xs: []const i32, floor: i32 } -> i32
    piped = tripled-above(xs, floor) |> std/seq:sum()

    #[inline(never)]
    tor looped { xs: []const i32, floor: i32 } -> i32
    looped = capture { sum: 0[i32] }
    ! as c |> for(xs)
        ! each x when x > floor |> captured { sum: c.sum + x *% 3 }
    | captured c -> c.sum

    #[inline(never)]
    tor holds { xs: []const i32, wanted: i32 } -> bool
    holds = std/seq:select(from: xs, x => x ^ 1) |> std/seq:any(x => x == wanted)

    #[inline(never)]
    tor sorted { xs: []const u64 } -> u64
    sorted = std/seq:order-by(from: xs, x => x >> 8) |> digest()

    #[inline(never)]
    tor sorted-plain { xs: []const u64 } -> u64
    sorted-plain = std/seq:order-by(from: xs, x => x) |> digest()

    #[inline(never)]
    tor grouped { xs: []const u64, keys: u64 } -> u64
    grouped = std/seq:group-by(from: xs, x => x % keys) |> std/seq:select(g => g.key ^ g.items[g.items.len - 1]) |> mixed()

    #[inline(never)]
    tor unique { xs: []const u64, keys: u64 } -> u64
    unique = std/seq:select(from: xs, x => x % keys) |> std/seq:distinct() |> digest()

    #[inline(never)]
    tor unique-words { words: []const string } -> usize
    unique-words = std/seq:distinct(from: words) |> std/seq:count()

    #[inline(never)]
    tor joined { xs: []const u64, ys: []const u64, keys: u64 } -> u64
    joined = std/seq:join(from: xs, with: ys, left: x => x % keys, right: y => y % keys)
    |> std/seq:select(pair => pair.left ^ pair.right) |> digest()

    tor digest { from: source<u64> } -> u64
    digest = capture { hash: 0[u64] }
    ! as c |> for(from)
        ! each x |> captured { hash: c.hash *% 31 +% x }
    | captured c -> c.hash

    tor mixed { from: source<u64> } -> u64
    mixed = capture { hash: 0[u64] }
    ! as c |> for(from)
        ! each x |> captured { hash: c.hash +% x }
    | captured c -> c.hash
}

/// Depends on the order of the elements.
fn in_order(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, |hash, x| hash.wrapping_mul(31).wrapping_add(x))
}

#[inline(never)]
fn chained(xs: &[i32], floor: i32) -> i32 {
    xs.iter().filter(|&&x| x > floor).map(|x| x.wrapping_mul(3)).sum()
}

#[inline(never)]
fn held_by_rust(xs: &[i32], floor: i32) -> i32 {
    tripled_above(xs, floor).fold(0, |sum, x| sum + x)
}

fn lazy() {
    let mut table = Table::new("Lazy chains over `i32`");
    for (name, length) in [("4k", 4096), ("1M", 1 << 20)] {
        let xs: Vec<i32> = noise(1).take(length).map(|word| (word % 401) as i32 - 200).collect();
        table.measure(
            Row::new(format!("where, select, sum, {name}"))
                .with("returned source", || piped(black_box(&xs), black_box(0)))
                .with("Koru loop", || looped(black_box(&xs), black_box(0)))
                .with("iterator", || chained(black_box(&xs), black_box(0)))
                .with("`Source::fold`", || held_by_rust(black_box(&xs), black_box(0))),
        );
        table.measure(
            Row::new(format!("select, any, {name}"))
                .with("returned source", || holds(black_box(&xs), black_box(999)))
                .with("iterator", || {
                    let wanted = black_box(999);
                    black_box(&xs).iter().map(|x| x ^ 1).any(|x| x == wanted)
                }),
        );
    }
    table.print();
}

fn buffered() {
    let mut table = Table::new("Buffered operators over `u64`");
    for (name, length) in [("10k", 10_000), ("1M", 1_000_000)] {
        let [xs, ys]: [Vec<u64>; 2] = [1, 2].map(|seed| noise(seed).take(length).collect());
        let (xs, ys, keys) = (black_box(&xs), black_box(&ys), black_box(length as u64));
        table.measure(
            Row::new(format!("order-by a key, {name}"))
                .with("Koru", || sorted(xs))
                .with("std and itertools", || in_order(xs.iter().copied().sorted_by_key(|x| x >> 8))),
        );
        table.measure(
            Row::new(format!("order-by itself, {name}"))
                .with("Koru", || sorted_plain(xs))
                .with("std and itertools", || in_order(xs.iter().copied().sorted())),
        );
        table.measure(
            Row::new(format!("group-by, ten to a key, {name}")).with("Koru", || grouped(xs, keys / 10)).with(
                "std and itertools",
                || {
                    let groups = xs.iter().copied().into_group_map_by(|x| x % (keys / 10));
                    groups.into_iter().fold(0u64, |hash, (key, items)| hash.wrapping_add(key ^ items[items.len() - 1]))
                },
            ),
        );
        table.measure(
            Row::new(format!("distinct, {name}"))
                .with("Koru", || unique(xs, keys))
                .with("std and itertools", || in_order(xs.iter().map(|x| x % keys).unique())),
        );
        let words: Vec<koru::Str> = xs.iter().map(|x| format!("word {}", x % (keys / 10)).into()).collect();
        table.measure(
            Row::new(format!("distinct strings, {name}"))
                .with("Koru", || unique_words(&words))
                .with("std and itertools", || words.iter().map(koru::Str::as_str).unique().count()),
        );
        table.measure(Row::new(format!("join, {name}")).with("Koru", || joined(xs, ys, keys)).with(
            "std and itertools",
            || {
                let rows: HashMap<u64, Vec<u64>> = ys.iter().copied().into_group_map_by(|y| y % keys);
                in_order(xs.iter().flat_map(|x| rows.get(&(x % keys)).into_iter().flatten().map(move |y| x ^ y)))
            },
        ));
    }
    table.print();
}

fn main() {
    lazy();
    buffered();
}
