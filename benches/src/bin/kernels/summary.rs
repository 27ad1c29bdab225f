//! The table of one set of kernels.

use koru_benches::{Grid, Measured, duration, geometric_mean, ratio};

use crate::{CACHED, Kernel, Shape};

pub struct Outcome {
    pub kernel: &'static Kernel,
    pub sizes: Vec<(usize, Measured)>,
    /// The cache-sized run with dispatch held to AVX2, on a CPU that has more.
    pub with_avx2: Option<Measured>,
}

impl Outcome {
    fn cached(&self) -> &Measured {
        &self.sizes.iter().find(|(n, _)| *n == CACHED).expect("every run has the cached size").1
    }

    /// Over the faster rival, on cache-sized data.
    pub fn gain(&self) -> f64 {
        gain(self.cached())
    }

    /// Each column's heading and ratio.
    fn ratios(&self) -> Vec<(String, f64)> {
        let against = |(n, times): &(usize, Measured), rival| (format!("{rival}, {}", size(*n)), speedup(times, rival));
        let mut ratios: Vec<_> =
            self.sizes.iter().flat_map(|run| [against(run, "hand"), against(run, "chain")]).collect();
        ratios.extend(self.with_avx2.iter().map(|times| ("faster rival, AVX2 alone".into(), gain(times))));
        ratios
    }
}

fn speedup(times: &Measured, rival: &str) -> f64 {
    times.speedup(rival).expect("every kernel has both rivals")
}

fn gain(times: &Measured) -> f64 {
    speedup(times, "hand").min(speedup(times, "chain"))
}

fn size(n: usize) -> String {
    match n {
        1_000_000.. => format!("{}M", n / 1_000_000),
        1000.. => format!("{}k", n / 1000),
        _ => n.to_string(),
    }
}

pub fn print(title: &str, outcomes: &[Outcome]) {
    let Some(first) = outcomes.first() else { return };
    let header = [String::new(), format!("Koru, {}", size(CACHED))]
        .into_iter()
        .chain(first.ratios().into_iter().map(|(name, _)| name));
    let line = |outcome: &Outcome| {
        let name =
            format!("{}{}", outcome.kernel.name, if outcome.kernel.shape == Shape::Serial { " (serial)" } else { "" });
        let ratios = outcome.ratios().into_iter().map(|(_, value)| ratio(value));
        [name, duration(outcome.cached().times[0].1)].into_iter().chain(ratios).collect()
    };
    println!("{}", Grid { title, lines: std::iter::once(header.collect()).chain(outcomes.iter().map(line)).collect() });
    let lanes = || outcomes.iter().filter(|outcome| outcome.kernel.shape != Shape::Serial);
    let with_avx2: Option<Vec<f64>> = lanes().map(|outcome| outcome.with_avx2.as_ref().map(gain)).collect();
    println!(
        "Geometric mean over the faster rival at {}: **{}** for the {} folds, scans and sweeps{}, and {} with the serial rows.\n",
        size(CACHED),
        ratio(geometric_mean(lanes().map(Outcome::gain))),
        lanes().count(),
        with_avx2.map(|gains| format!(" ({} with AVX2 alone)", ratio(geometric_mean(gains)))).unwrap_or_default(),
        ratio(geometric_mean(outcomes.iter().map(Outcome::gain))),
    );
}
