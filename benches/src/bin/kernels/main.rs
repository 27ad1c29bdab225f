//! Loops of many shapes, each as Koru, as a hand loop and as an iterator chain.
//!
//! With `brief`, only the cache-sized table is printed. With numbers, a line for each kernel has its gain over the hand
//! loop at those lengths. Any other argument but `write` picks kernels by name.

mod chart;
mod data;
mod retuned;
mod summary;
mod sweeps;
mod tuned;
mod untuned;

use data::Data;
use koru::{VectorUnit, limit_vector_unit};
use koru_benches::{Measured, Row, black_box};
use summary::Outcome;

const SMALL: usize = 16;
const CACHED: usize = 10_000;
const LARGE: usize = 10_000_000;
const SETS: [(&str, &[Kernel]); 3] = [
    ("Kernels that the optimizer was tuned on", tuned::KERNELS),
    ("Kernels written after long loops were tuned, and used to tune short ones", retuned::KERNELS),
    ("Kernels written after all tuning", untuned::KERNELS),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Fold,
    Scan,
    Sweep,
    /// Each round needs the one before, or looks up scattered elements, so lanes cannot help.
    Serial,
}

pub struct Kernel {
    pub name: &'static str,
    pub shape: Shape,
    pub measure: fn(&Data) -> Measured,
}

/// A kernel from a module with the functions `flow`, `hand` and `chain`, which take these fields of the data.
#[macro_export]
macro_rules! kernel {
    ($shape:ident, $name:literal, $module:ident($($field:ident),*)) => {
        Kernel {
            name: $name,
            shape: Shape::$shape,
            measure: |data| {
                $crate::race(data, [
                    |data| $module::flow($(data.$field),*),
                    |data| $module::hand($(data.$field),*),
                    |data| $module::chain($(data.$field),*),
                ])
            },
        }
    };
}

/// Times Koru, the hand loop and the chain. Each is called through a pointer, so none is fitted to its data.
pub fn race<R: PartialEq + std::fmt::Debug>(data: &Data, ways: [fn(&Data) -> R; 3]) -> Measured {
    let [koru, hand, chain] = black_box(ways);
    Row::new("").with("Koru", || koru(data)).with("hand", || hand(data)).with("chain", || chain(data)).measure()
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let lengths: Vec<Data> = arguments.iter().filter_map(|word| word.parse().ok()).map(Data::new).collect();
    if !lengths.is_empty() {
        SETS.iter().flat_map(|(_, kernels)| *kernels).for_each(|kernel| print_gains(kernel, &lengths));
        return Ok(());
    }
    let (flags, names): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|word| matches!(*word, "write" | "brief"));
    let is_brief = flags.contains(&"brief");
    let sizes = if is_brief { &[CACHED][..] } else { &[SMALL, CACHED, LARGE] };
    let data: Vec<Data> = sizes.iter().map(|&n| Data::new(n)).collect();
    let sets = SETS.map(|(title, kernels)| {
        let chosen =
            kernels.iter().filter(|kernel| names.is_empty() || names.iter().any(|name| kernel.name.contains(name)));
        let outcomes: Vec<Outcome> = chosen.map(|kernel| measure(kernel, &data, !is_brief)).collect();
        summary::print(title, &outcomes);
        outcomes
    });
    if flags.contains(&"write") && !is_brief {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/kernels.svg"), chart::svg(&sets))?;
    }
    Ok(())
}

fn measure(kernel: &'static Kernel, data: &[Data], tries_avx2: bool) -> Outcome {
    let has_avx512 = limit_vector_unit(VectorUnit::Avx512) == VectorUnit::Avx512;
    let sizes = data.iter().map(|data| (data.n, (kernel.measure)(data))).collect();
    let cached = data.iter().find(|data| data.n == CACHED).filter(|_| tries_avx2 && has_avx512);
    limit_vector_unit(VectorUnit::Avx2);
    Outcome { kernel, sizes, with_avx2: cached.map(kernel.measure) }
}

fn print_gains(kernel: &Kernel, lengths: &[Data]) {
    let gains = lengths.iter().filter_map(|data| (kernel.measure)(data).speedup("hand"));
    println!("{}", gains.fold(kernel.name.to_string(), |line, gain| format!("{line}\t{gain}")));
}
