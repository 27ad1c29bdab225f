//! The standard library's collections, text and `[parallel]for`, beside the Rust that does the same job.

use std::collections::{HashMap, HashSet};

use koru_benches::{Row, Table, black_box, noise};
use rayon::prelude::*;

koru::koru! {
    import std/fmt
    import std/list
    import std/map
    import std/panic
    import std/set
    import std/string
    import std/string-map

    tor list-sum { keys: []i64 } -> i64
    list-sum = std/list:new(i64)
    | err why |> std/panic:die(msg: why)
    | list xs |> for(keys)
        ! each v |> std/list:push(xs, v)
        | done |> capture { sum: 0 }
            ! as t |> for(keys)
                ! each key |> std/list:get(xs, i: key as usize)
                    | item v |> captured { sum: t.sum + v }
                    | out-of-bounds |> _
            | captured all -> all.sum

    tor distinct { keys: []i64 } -> i64
    distinct = std/set:new()
    | err why |> std/panic:die(msg: why)
    | set s |> for(keys)
        ! each v |> std/set:add(s, v)
        | done |> std/set:count(s)

    tor map-sum { keys: []i64 } -> i64
    map-sum = std/map:new()
    | err why |> std/panic:die(msg: why)
    | map m |> for(keys)
        ! each k |> std/map:set(m, k, v: k * 3)
        | done |> capture { sum: 0 }
            ! as t |> for(keys)
                ! each key |> std/map:get(m, k: key + 1)
                    | value v |> captured { sum: t.sum + v }
                    | missing |> _
            | captured all -> all.sum

    tor count-words { text: string } -> i64
    count-words = std/string-map:new()
    | err why |> std/panic:die(msg: why)
    | map m |> std/string:split(s: text, sep: " ")
        ! piece k |> std/string-map:get(m, k)
            | value n |> std/string-map:set(m, k, v: n + 1)
            | missing |> std/string-map:set(m, k, v: 1)
        | done _ |> std/string-map:get(m, k: "w7")
            | value n -> n
            | missing -> 0

    tor squeeze { text: string } -> usize
    squeeze = std/string:from-page(text: "")
    | err why |> std/panic:die(msg: why)
    | ok empty |> std/string:take(s: empty): s |> for(text)
        ! each ch when ch != ' ' |> std/string:append-char(s, ch)
            | ok |> _
            | err why |> std/panic:die(msg: why)
        | done |> std/string:len(s)

    tor label-bytes { keys: []i64 } -> usize
    label-bytes = capture { bytes: 0[usize] }
    ! as t |> for(keys)
        ! each key |> std/fmt:ln("row {{ key:d }} of {{ keys.len:d }}"): label
            |> captured { bytes: t.bytes + black_box(&label.text).len() }
    | captured all -> all.bytes

    tor collatz { n: usize, steps: usize = 0 } -> usize
    collatz = if(n <= 1)
    | then -> steps
    | else -> collatz(n: if (n % 2 == 0) n / 2 else 3 * n + 1, steps: steps + 1)

    tor collatz-total { n: usize } -> usize
    collatz-total = capture { sum: 0[usize] }
    ! as t |> [parallel]for(0..n)
        ! each i |> collatz(n: i): steps |> captured { sum: t.sum + steps }
    | captured all -> all.sum
}

fn main() {
    collections();
    parallel();
}

fn collections() {
    const COUNT: usize = 10_000;
    let keys: Vec<i64> = noise(1).take(COUNT).map(|word| (word % COUNT as u64) as i64).collect();
    let text: String = keys.iter().map(|key| format!("w{} ", key % 1000)).collect();
    let (keys, text) = (|| black_box(&keys[..]), || black_box(&text[..]));
    let mut table = Table::new("10,000 items");
    table.measure(Row::new("list: push, then read at random").with("Koru", || list_sum(keys())).with("Rust", || {
        let mut list = Vec::new();
        keys().iter().for_each(|&key| list.push(key));
        keys().iter().filter_map(|&key| list.get(key as usize)).sum()
    }));
    table.measure(Row::new("set: add").with("Koru", || distinct(keys())).with("Rust", || {
        let mut set = HashSet::new();
        keys().iter().for_each(|&key| _ = set.insert(key));
        set.len() as i64
    }));
    table.measure(Row::new("map: set, then get").with("Koru", || map_sum(keys())).with("Rust", || {
        let mut map = HashMap::new();
        keys().iter().for_each(|&key| _ = map.insert(key, key * 3));
        keys().iter().filter_map(|key| map.get(&(key + 1))).sum()
    }));
    table.measure(Row::new("string map: count words").with("Koru", || count_words(text())).with("Rust", || {
        let mut counts = HashMap::<String, i64>::new();
        text().split(' ').for_each(|word| *counts.entry(word.into()).or_default() += 1);
        counts["w7"]
    }));
    table.measure(Row::new("string: append each letter").with("Koru", || squeeze(text())).with("Rust", || {
        let mut letters = String::new();
        text().bytes().filter(|&byte| byte != b' ').for_each(|byte| letters.push(byte.into()));
        letters.len()
    }));
    table.measure(
        Row::new("`std/fmt:ln`")
            .with("Koru", || label_bytes(keys()))
            .with("Rust", || keys().iter().map(|key| black_box(&format!("row {key} of {}", keys().len())).len()).sum()),
    );
    table.print();
}

fn parallel() {
    fn steps(mut n: usize) -> usize {
        let mut steps = 0;
        while n > 1 {
            n = if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        steps
    }
    let mut table = Table::new(format!("Collatz steps on {} threads", rayon::current_num_threads()));
    for (name, count) in [("1,000 starts", 1_000), ("100,000 starts", 100_000)] {
        table.measure(
            Row::new(name)
                .with("`[parallel]for`", || collatz_total(black_box(count)))
                .with("rayon", || (0..black_box(count)).into_par_iter().map(steps).sum())
                .with("one thread", || (0..black_box(count)).map(steps).sum()),
        );
    }
    table.print();
}
