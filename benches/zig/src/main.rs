//! Flows on the Zig back end against hand-written Zig, and what it costs to cross between Rust and Zig.

#[allow(dead_code, reason = "only some workloads have a rival in Zig")]
#[path = "../../src/bin/workloads/flows.rs"]
mod rust;
#[path = "crossings.rs"]
mod rust_crossings;

#[allow(dead_code, reason = "as above")]
mod zig {
    include!(concat!(env!("OUT_DIR"), "/flows.rs"));
    include!(concat!(env!("OUT_DIR"), "/crossings.rs"));

    koru::koru! {
        [backend(zig)]
        pub tor stir-in-zig { word: u64 } -> u64
        proc stir-in-zig|zig { return word ^ (word >> 7); }
    }
}

use std::fmt::Debug;

use koru::{VectorUnit, limit_vector_unit};
use koru_benches::{Measured, Row, Table, black_box, noise};

const N: usize = 1_000_000;
const CROSSINGS: usize = 1000;

unsafe extern "C" {
    safe fn hand_evens(n: usize) -> i64;
    safe fn hand_scan(n: usize, wanted: u64) -> i64;
    safe fn hand_loop(limit: u64) -> u64;
    fn hand_slice(data: *const i32, len: usize) -> i64;
    fn hand_hash(text: *const u8, len: usize) -> u64;
    fn hand_gather(table: *const u32, picks: *const u32, len: usize) -> u64;
}

fn main() {
    loops().print();
    crossings().print();
}

fn loops() -> Table {
    let (n, wanted) = (|| black_box(N), || black_box((N as u64 - 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)));
    let data: &[i32] = &noise(1).take(N).map(|word| word as i32).collect::<Vec<_>>();
    let text: &[u8] = &noise(2).take(N).map(|word| word as u8).collect::<Vec<_>>();
    let picks: &[u32] = &noise(3).take(N).map(|word| word as u32 % 4096).collect::<Vec<_>>();
    // SAFETY: each slice has `N` elements, and each pick is less than that.
    let (slice, hash, gather) = unsafe {
        (&|| hand_slice(black_box(data).as_ptr(), N), &|| hand_hash(black_box(text).as_ptr(), N), &|| {
            hand_gather(picks.as_ptr(), black_box(picks).as_ptr(), N)
        })
    };
    let mut table = Table::new(format!("Flows that stay in Zig {}, at N = 1M", env!("ZIG_VERSION")));
    let evens = &|| hand_evens(n());
    table.measure(race("filter-map-sum over a range", [&|| zig::mixed_evens(n()), evens, &|| rust::mixed_evens(n())]));
    table.measure(race(
        "filter-map-sum over a slice",
        [&|| zig::tripled_slice(data), slice, &|| rust::tripled_slice(data)],
    ));
    table.measure(race("producer with a resume", [&|| zig::mixed_resumes(n()), evens, &|| rust::mixed_resumes(n())]));
    table.measure(race(
        "scan that stops",
        [&|| zig::find_hash(n(), wanted()), &|| Some(hand_scan(n(), wanted())), &|| rust::find_hash(n(), wanted())],
    ));
    let limit = || n() as u64;
    table.measure(race(
        "label loop",
        [&|| zig::label_loop(limit()), &|| hand_loop(limit()), &|| rust::label_loop(limit())],
    ));
    table.measure(race("FNV hash", [&|| zig::hash(text), hash, &|| rust_crossings::hash(black_box(text))]));
    table.measure(race(
        "gather",
        [&|| zig::gather(picks, picks), gather, &|| rust_crossings::gather(picks, black_box(picks))],
    ));
    table
}

fn race<'a, R: PartialEq + Debug>(name: &str, [zig, hand, rust]: [&'a dyn Fn() -> R; 3]) -> Row<'a, R> {
    let limited = |unit: VectorUnit, work: &'a dyn Fn() -> R| {
        move || {
            limit_vector_unit(unit);
            work()
        }
    };
    Row::new(name)
        .with("Koru on Zig", limited(VectorUnit::Avx512, zig))
        .with("without dispatch", limited(VectorUnit::Baseline, zig))
        .with("hand-written Zig", hand)
        .with("Koru on Rust", limited(VectorUnit::Avx512, rust))
}

struct Stirs;

macro_rules! stirs {
    ($($module:ident),*) => {$(
        impl $module::offer::Handler for Stirs {
            fn item(&mut self, word: u64) -> u64 {
                black_box(word ^ (word >> 7))
            }
        }
    )*};
}

stirs!(zig, rust_crossings);

fn crossings() -> Table {
    fn calls(stir: impl Fn(u64) -> u64) -> u64 {
        (0..black_box(CROSSINGS as u64)).fold(0, |sum, word| sum.wrapping_add(black_box(stir(word))))
    }
    let mut table = Table::new("One crossing");
    let mut add = |name: &str, zig: &dyn Fn() -> u64, rust: &dyn Fn() -> u64| {
        let Measured { name, times } = Row::new(name).with("on Zig", zig).with("on Rust", rust).measure();
        table
            .add(Measured { name, times: times.into_iter().map(|(way, all)| (way, all / CROSSINGS as f64)).collect() });
    };
    let n = || black_box(CROSSINGS);
    add("Rust calls a flow", &|| calls(zig::stir), &|| calls(rust_crossings::stir));
    add("Rust calls a Zig proc", &|| calls(zig::stir_in_zig), &|| calls(rust_crossings::stir));
    add(
        "a pulse runs a Rust handler",
        &|| {
            let zig::offer::Outcome::Done(sum) = zig::offer(n(), &mut Stirs);
            sum
        },
        &|| {
            let rust_crossings::offer::Outcome::Done(sum) = rust_crossings::offer(n(), &mut Stirs);
            sum
        },
    );
    add("a flow calls a Rust proc", &|| zig::call_back(n()), &|| rust_crossings::call_back(n()));
    table
}
