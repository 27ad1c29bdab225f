//! Timing. Contenders take turns, and each keeps its fastest batch, since other load only ever adds time.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Long enough to hide the clock's own cost, and short enough to fit between two interruptions.
const BATCH: Duration = Duration::from_micros(100);
const FEWEST_ROUNDS: usize = 5;
const TIME_PER_CONTENDER: Duration = Duration::from_millis(60);

/// One workload and the ways of computing it. The first contender is the one that the others are compared with.
pub struct Row<'a, R> {
    name: String,
    contenders: Vec<Contender<'a, R>>,
}

struct Contender<'a, R> {
    name: String,
    /// Runs the workload this many times, at least once, and gives the last result.
    repeat: Box<dyn FnMut(u32) -> R + 'a>,
}

/// The seconds that one run of each contender took.
#[derive(Clone, Debug)]
pub struct Measured {
    pub name: String,
    pub times: Vec<(String, f64)>,
}

impl<'a, R: PartialEq + Debug> Row<'a, R> {
    pub fn new(name: impl Into<String>) -> Self {
        Row { name: name.into(), contenders: Vec::new() }
    }

    /// Adds a contender. It should pass its inputs through `black_box`; its result is consumed here.
    #[must_use]
    pub fn with(mut self, name: &str, mut run: impl FnMut() -> R + 'a) -> Self {
        let repeat = move |count: u32| {
            (1..count).for_each(|_| drop(black_box(run())));
            black_box(run())
        };
        self.contenders.push(Contender { name: name.into(), repeat: Box::new(repeat) });
        self
    }

    /// # Panics
    /// If the first runs of two contenders give different results.
    pub fn measure(mut self) -> Measured {
        self.compare_results();
        let counts: Vec<u32> = self.contenders.iter_mut().map(Contender::runs_per_batch).collect();
        let mut best = vec![f64::INFINITY; counts.len()];
        let mut spent = vec![Duration::ZERO; counts.len()];
        for round in 0.. {
            let pending = |index: &usize| round < FEWEST_ROUNDS || spent[*index] < TIME_PER_CONTENDER;
            let turns: Vec<usize> = (0..counts.len()).filter(pending).collect();
            if turns.is_empty() {
                break;
            }
            for index in turns {
                let time = self.contenders[index].time(counts[index]);
                spent[index] += time;
                best[index] = best[index].min(time.as_secs_f64() / f64::from(counts[index]));
            }
        }
        let names = self.contenders.into_iter().map(|contender| contender.name);
        Measured { name: self.name, times: names.zip(best).collect() }
    }

    fn compare_results(&mut self) {
        let Some((first, others)) = self.contenders.split_first_mut() else { return };
        let expected = (first.repeat)(1);
        for other in others {
            assert_eq!((other.repeat)(1), expected, "{}: {} differs from {}", self.name, other.name, first.name);
        }
    }
}

impl<R> Contender<'_, R> {
    fn time(&mut self, count: u32) -> Duration {
        let start = Instant::now();
        let result = (self.repeat)(count);
        let time = start.elapsed();
        drop(result);
        time
    }

    /// Each count is tried twice, so that one interruption cannot leave the batch too short.
    fn runs_per_batch(&mut self) -> u32 {
        let mut count = 1;
        while count < 1 << 24 && (self.time(count) < BATCH || self.time(count) < BATCH) {
            count *= 2;
        }
        count
    }
}

impl Measured {
    pub fn seconds(&self, contender: &str) -> Option<f64> {
        self.times.iter().find(|(name, _)| name == contender).map(|&(_, seconds)| seconds)
    }

    /// How many times as long as the first contender this one takes.
    pub fn speedup(&self, contender: &str) -> Option<f64> {
        Some(self.seconds(contender)? / self.times.first()?.1)
    }
}
