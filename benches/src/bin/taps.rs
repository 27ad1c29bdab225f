//! Observers of a hot call: taps, the same code written in the loop, boxed closures, and `tracing` events.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use koru::koru;
use koru_benches::{Row, Table, black_box, noise};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Metadata, Subscriber};

const READINGS: usize = 4096;

/// What each observer makes of its tally and a level. They are the usual gauges and counters.
const GAUGES: [fn(u64, u64) -> u64; 10] = [
    |sum, level| sum.wrapping_add(level),
    |count, level| count + u64::from(level > 60_000),
    |count, level| count + u64::from(level < 100),
    |most, level| most.max(level),
    |bits, level| bits | level,
    |parity, level| parity ^ level,
    |odd, level| odd + (level & 1),
    |squares, level| squares.wrapping_add(level * level),
    |high, level| high.wrapping_add(level >> 8),
    |_, level| level,
];

/// The tallies of the observers, and the caller's own sum.
type Totals = ([u64; 10], u64);

#[inline]
fn level_of(raw: u64) -> u64 {
    (raw ^ (raw >> 7)) & 0xffff
}

fn one_tap(readings: &[u64]) -> Totals {
    koru! {
        import std/store

        std/store:new(seen) { a: 0[u64] }

        tor measure { raw: u64 } -> u64
        measure -> (raw ^ (raw >> 7)) & 0xffff

        measure -> *
        | result level |> std/store:stored { seen.a: seen.a +% level }

        capture { sum: 0[u64] }
        ! as t |> for(readings)
            ! each raw |> measure(raw: *raw): level |> captured { sum: t.sum +% (level >> 1) }
        | captured t -> ([seen.a, 0, 0, 0, 0, 0, 0, 0, 0, 0], t.sum)
    }
}

fn ten_taps(readings: &[u64]) -> Totals {
    koru! {
        import std/store

        std/store:new(seen) {
            a: 0[u64], b: 0[u64], c: 0[u64], d: 0[u64], e: 0[u64], f: 0[u64], g: 0[u64], h: 0[u64], i: 0[u64], j: 0[u64]
        }

        tor measure { raw: u64 } -> u64
        measure -> (raw ^ (raw >> 7)) & 0xffff

        measure -> *
        | result level |> std/store:stored { seen.a: seen.a +% level }
        | result level |> std/store:stored { seen.b: seen.b + (level > 60_000) as u64 }
        | result level |> std/store:stored { seen.c: seen.c + (level < 100) as u64 }
        | result level |> std/store:stored { seen.d: @max(seen.d, level) }
        | result level |> std/store:stored { seen.e: seen.e | level }
        | result level |> std/store:stored { seen.f: seen.f ^ level }
        | result level |> std/store:stored { seen.g: seen.g + (level & 1) }
        | result level |> std/store:stored { seen.h: seen.h +% level * level }
        | result level |> std/store:stored { seen.i: seen.i +% (level >> 8) }
        | result level |> std/store:stored { seen.j: level }

        capture { sum: 0[u64] }
        ! as t |> for(readings)
            ! each raw |> measure(raw: *raw): level |> captured { sum: t.sum +% (level >> 1) }
        | captured t -> ([seen.a, seen.b, seen.c, seen.d, seen.e, seen.f, seen.g, seen.h, seen.i, seen.j], t.sum)
    }
}

/// The caller's loop, with `observe` where the taps stand.
#[inline(always)]
fn observed(readings: &[u64], mut observe: impl FnMut(u64)) -> u64 {
    let mut sum = 0u64;
    for &raw in readings {
        let level = level_of(raw);
        observe(level);
        sum = sum.wrapping_add(level >> 1);
    }
    sum
}

/// Runs `$each` once for each gauge that `$count` takes in, with `$at` a constant.
macro_rules! unrolled {
    ($count:expr, $at:ident => $each:expr) => {
        unrolled!($count, $at => $each, 0 1 2 3 4 5 6 7 8 9)
    };
    ($count:expr, $at:ident => $each:expr, $($number:literal)*) => {{$(
        if $count > $number {
            const $at: usize = $number;
            $each;
        }
    )*}};
}

#[inline(always)]
fn inline<const COUNT: usize>(readings: &[u64]) -> Totals {
    let mut tallies = [0; 10];
    let sum = observed(readings, |level| unrolled!(COUNT, AT => tallies[AT] = GAUGES[AT](tallies[AT], level)));
    (tallies, sum)
}

fn boxed<const COUNT: usize>(readings: &[u64]) -> Totals {
    let tallies: [Cell<u64>; 10] = Default::default();
    let mut observers: Vec<Box<dyn Fn(u64)>> = Vec::new();
    unrolled!(COUNT, AT => {
        let tally = &tallies[AT];
        observers.push(Box::new(move |level| tally.set(GAUGES[AT](tally.get(), level))));
    });
    let observers = black_box(observers);
    let sum = observed(readings, |level| observers.iter().for_each(|observer| observer(level)));
    (tallies.each_ref().map(Cell::get), sum)
}

/// The least that a subscriber can do: it takes one field, and updates all tallies without a lock.
struct Gauges<const COUNT: usize>(Arc<[AtomicU64; 10]>);

impl<const COUNT: usize> Visit for &Gauges<COUNT> {
    fn record_u64(&mut self, _: &Field, level: u64) {
        unrolled!(COUNT, AT => self.0[AT].store(GAUGES[AT](self.0[AT].load(Relaxed), level), Relaxed));
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

impl<const COUNT: usize> Subscriber for Gauges<COUNT> {
    fn event(&self, event: &Event<'_>) {
        event.record(&mut &*self);
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn row<'a, const COUNT: usize>(name: &str, readings: &'a [u64], tapped: fn(&[u64]) -> Totals) -> Row<'a, Totals> {
    let tallies: Arc<[AtomicU64; 10]> = Arc::default();
    let dispatch = Dispatch::new(Gauges::<COUNT>(tallies.clone()));
    let traced = move || {
        let run = || observed(black_box(readings), |level| tracing::info!(level));
        let sum = tracing::dispatcher::with_default(&dispatch, run);
        (tallies.each_ref().map(|tally| tally.swap(0, Relaxed)), sum)
    };
    Row::new(name)
        .with("taps", move || tapped(black_box(readings)))
        .with("inline", move || inline::<COUNT>(black_box(readings)))
        .with("inline, dispatched", move || {
            koru::dispatch(
                #[inline(always)]
                || inline::<COUNT>(black_box(readings)),
            )
        })
        .with("`Vec<Box<dyn Fn>>`", move || boxed::<COUNT>(black_box(readings)))
        .with("`tracing`", traced)
}

fn main() {
    let readings: Vec<u64> = noise(3).take(READINGS).collect();
    let mut table = Table::new(format!("Observers of {READINGS} calls"));
    table.measure(row::<1>("one observer", &readings, one_tap));
    table.measure(row::<10>("ten observers", &readings, ten_taps));
    table.print();
}
