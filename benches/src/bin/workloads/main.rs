//! The workloads with which the original Koru was presented, against every usual way to write them in Rust.

mod flows;
mod original;

use corosensei::{Coroutine, CoroutineResult};
use genawaiter::GeneratorState;
use genawaiter::rc::Gen;
use koru_benches::{Row, Table, black_box};
use original::Workload;

const N: usize = 10_000_000;
const HIT: u64 = 2_700_000;

fn main() {
    let original = original::load().inspect_err(|error| eprintln!("leaving out the original's Zig: {error}")).ok();
    let (zig_tripled, zig_mixed) = original.map(|original| (original.tripled, original.mixed)).unzip();
    let (triple, mix) = (|v: i64| v * 3, |v: i64| v ^ (v >> 3));
    let data = (1..=N as i32).collect::<Vec<_>>().leak();

    let mut loops = Table::new("Loops, at N = 10M");
    loops.measure(evens("filter-map-sum over a range", flows::mixed_evens, mix, zig_mixed));
    loops.measure(slice(data));
    loops.measure(resumes("producer with a resume", flows::mixed_resumes, mix, zig_mixed));
    loops.measure(scan());
    loops.measure(label_loop());
    loops.print();

    let mut solved = Table::new("Solved, not run: no loop is left in Koru");
    solved.measure(evens("filter-map-sum with `i * 3`", flows::tripled_evens, triple, zig_tripled));
    solved.measure(resumes("producer resumed with `v * 3`", flows::tripled_resumes, triple, zig_tripled));
    solved.print();

    let mut memoized = Table::new("Memoized");
    let row = Row::new("Fibonacci of 32").with("Koru", || flows::fibonacci(black_box(32)));
    memoized.measure(
        row.with("same recursion", || fibonacci(black_box(32)))
            .with("hand loop", || (0..black_box(32)).fold((0u64, 1), |(a, b), _| (b, a + b)).0),
    );
    memoized.print();
}

fn fibonacci(n: u64) -> u64 {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

fn even_numbers(n: usize) -> impl Iterator<Item = i64> {
    (1..n + 1).filter(|i| i % 2 == 0).map(|i| i as i64)
}

/// Adds the rivals that take the items of `source` one at a time, and let `consume` make the result from them.
fn pulled<'a, I: Iterator + 'static, R: PartialEq + std::fmt::Debug>(
    row: Row<'a, R>,
    source: impl Fn() -> I + Copy + 'a,
    consume: impl Consume<I::Item, R> + 'a,
) -> Row<'a, R> {
    row.with("iterator chain", move || consume.all(source()))
        .with("`Box<dyn Iterator>`", move || consume.all(black_box(Box::new(source()) as Box<dyn Iterator<Item = _>>)))
        .with("genawaiter", move || {
            let items = source();
            consume.all(
                Gen::new(|co| async move {
                    for item in items {
                        co.yield_(item).await;
                    }
                })
                .into_iter(),
            )
        })
        .with("corosensei", move || {
            let items = source();
            let mut producer = Coroutine::new(|yielder, ()| items.for_each(|item| yielder.suspend(item)));
            consume.all(std::iter::from_fn(move || producer.resume(()).as_yield()))
        })
}

/// A closure that is generic over its iterator.
trait Consume<T, R>: Copy {
    fn all(self, items: impl Iterator<Item = T>) -> R;
}

#[derive(Clone, Copy)]
struct Sum<F>(F);

impl<T: std::iter::Sum, F: Fn(T) -> T + Copy> Consume<T, T> for Sum<F> {
    fn all(self, items: impl Iterator<Item = T>) -> T {
        items.map(self.0).sum()
    }
}

#[derive(Clone, Copy)]
struct Find<F>(F);

impl<T, F: Fn(&T) -> bool + Copy> Consume<T, Option<T>> for Find<F> {
    fn all(self, mut items: impl Iterator<Item = T>) -> Option<T> {
        items.find(self.0)
    }
}

fn against_hand(name: &str, koru: fn(usize) -> i64, map: impl Fn(i64) -> i64 + 'static) -> Row<'static, i64> {
    Row::new(name).with("Koru", move || koru(black_box(N))).with("hand loop", move || {
        let (n, mut i, mut sum) = (black_box(N), 1, 0);
        while i < n + 1 {
            if i % 2 == 0 {
                sum += map(i as i64);
            }
            i += 1;
        }
        sum
    })
}

fn against_zig(row: Row<'static, i64>, zig: Option<Workload>) -> Row<'static, i64> {
    zig.into_iter().fold(row, |row, zig| row.with("original's Zig", move || zig(black_box(N))))
}

fn evens(
    name: &str,
    koru: fn(usize) -> i64,
    map: impl Fn(i64) -> i64 + Copy + 'static,
    zig: Option<Workload>,
) -> Row<'static, i64> {
    against_zig(pulled(against_hand(name, koru, map), || even_numbers(black_box(N)), Sum(map)), zig)
}

/// An iterator cannot be resumed with a value, so there the consumer sums. The generators' producers do.
fn resumes(
    name: &str,
    koru: fn(usize) -> i64,
    map: impl Fn(i64) -> i64 + Copy + 'static,
    zig: Option<Workload>,
) -> Row<'static, i64> {
    let boxed = || black_box(Box::new(even_numbers(black_box(N))) as Box<dyn Iterator<Item = i64>>);
    let row = against_hand(name, koru, map)
        .with("iterator chain", move || even_numbers(black_box(N)).map(map).sum())
        .with("`Box<dyn Iterator>`", move || boxed().map(map).sum())
        .with("genawaiter", move || {
            let mut producer = Gen::new(|co| async move {
                let mut sum = 0;
                for item in even_numbers(black_box(N)) {
                    sum += co.yield_(item).await;
                }
                sum
            });
            let mut answer = 0;
            loop {
                match producer.resume_with(answer) {
                    GeneratorState::Yielded(item) => answer = map(item),
                    GeneratorState::Complete(sum) => return sum,
                }
            }
        })
        .with("corosensei", move || {
            let mut producer =
                Coroutine::new(|yielder, _: i64| even_numbers(black_box(N)).map(|item| yielder.suspend(item)).sum());
            let mut answer = 0;
            loop {
                match producer.resume(answer) {
                    CoroutineResult::Yield(item) => answer = map(item),
                    CoroutineResult::Return(sum) => return sum,
                }
            }
        });
    against_zig(row, zig)
}

fn slice(data: &'static [i32]) -> Row<'static, i64> {
    let row = Row::new("filter-map-sum over a slice").with("Koru", move || flows::tripled_slice(black_box(data)));
    let row = row.with("hand loop", move || {
        let (data, mut i, mut sum) = (black_box(data), 0, 0);
        while i < data.len() {
            if data[i] % 2 == 0 {
                sum += i64::from(data[i]) * 3;
            }
            i += 1;
        }
        sum
    });
    pulled(row, move || black_box(data).iter().filter(|&&x| x % 2 == 0).map(|&x| i64::from(x)), Sum(|x| x * 3))
}

fn scan() -> Row<'static, Option<i64>> {
    let hash = |x: u64| (x ^ (x >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let wanted = black_box(hash(HIT));
    let row = Row::new("scan for a hash, 2.7M visits").with("Koru", move || flows::find_hash(black_box(N), wanted));
    let row = row.with("hand loop", move || {
        let (n, mut i) = (black_box(N), 0);
        while i < n {
            if hash(i as u64) == wanted {
                return Some(i as i64);
            }
            i += 1;
        }
        None
    });
    pulled(row, || 0..black_box(N) as i64, Find(move |&i: &i64| hash(i as u64) == wanted))
}

fn label_loop() -> Row<'static, u64> {
    let row = Row::new("label loop").with("Koru", || flows::label_loop(black_box(N as u64)));
    let row = row.with("hand loop", || {
        let (limit, mut i, mut sum) = (black_box(N as u64), 0, 0);
        while i < limit {
            sum += i ^ (i >> 3);
            i += 1;
        }
        sum
    });
    pulled(row, || 0..black_box(N as u64), Sum(|i| i ^ (i >> 3)))
}
