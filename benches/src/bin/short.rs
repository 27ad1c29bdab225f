//! The kernels on a few elements. A call then takes nanoseconds, and where its code happens to lie moves that by more than
//! the code itself does. So the kernels are linked several times, with their functions in another order each time.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::Command;

use koru_benches::{Grid, geometric_mean, ratio};

const LAYOUTS: u32 = 6;
const LENGTHS: [usize; 4] = [4, 16, 60, 200];
/// The most that Koru should take, as a multiple of the hand loop's time.
const BOUND: f64 = 1.1;

/// For each kernel and length, how many times as long the hand loop takes in each layout.
type Ratios = BTreeMap<String, [Vec<f64>; LENGTHS.len()]>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut ratios = Ratios::new();
    for layout in 1..=LAYOUTS {
        for line in run_kernels(layout)?.lines() {
            let mut cells = line.split('\t');
            let known = ratios.entry(cells.next().unwrap_or_default().into()).or_default();
            for (known, cell) in known.iter_mut().zip(cells) {
                known.push(cell.parse()?);
            }
        }
    }
    print(&ratios);
    Ok(())
}

/// It needs a linker that can shuffle, such as the one that rustc uses on x86-64 Linux.
fn run_kernels(layout: u32) -> Result<String, Box<dyn Error>> {
    let mut build = Command::new(env!("CARGO"));
    build.args(["rustc", "--quiet", "--release", "--bin", "kernels", "--"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    if !build.arg(format!("-Clink-arg=-Wl,--shuffle-sections=.text*={layout}")).status()?.success() {
        return Err("the kernels could not be linked in a shuffled order".into());
    }
    let mut kernels = Command::new(std::env::current_exe()?.with_file_name("kernels"));
    let output = kernels.args(LENGTHS.map(|length| length.to_string())).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn print(ratios: &Ratios) {
    let means: Vec<(&str, [f64; LENGTHS.len()])> = (ratios.iter())
        .map(|(name, lengths)| (name.as_str(), lengths.each_ref().map(|layouts| geometric_mean(layouts.clone()))))
        .collect();
    let line = |name: &str, cell: &dyn Fn(usize) -> String| -> Vec<String> {
        std::iter::once(name.into()).chain((0..LENGTHS.len()).map(cell)).collect()
    };
    let column = |at: usize| means.iter().map(move |(_, means)| means[at]);
    let is_over = |mean: &f64| mean * BOUND < 1.0;
    let spread = |layouts: &[f64]| {
        layouts.iter().copied().fold(0.0, f64::max) / layouts.iter().copied().fold(f64::MAX, f64::min)
    };
    let mut lines = vec![
        line("", &|at| format!("hand, {}", LENGTHS[at])),
        line(&format!("geometric mean of all {} kernels", means.len()), &|at| ratio(geometric_mean(column(at)))),
        line("kernels that miss the bound", &|at| column(at).filter(is_over).count().to_string()),
        line("widest gap between two layouts", &|at| {
            ratio(ratios.values().map(|lengths| spread(&lengths[at])).fold(0.0, f64::max))
        }),
    ];
    let missing = means.iter().filter(|(_, means)| means.iter().any(is_over));
    lines.extend(missing.map(|(name, means)| line(name, &|at| ratio(means[at]))));
    println!(
        "{}",
        Grid { title: &format!("Means of {LAYOUTS} layouts, and each kernel that misses at some length"), lines }
    );
}
