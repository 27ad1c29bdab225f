//! Well-typed Koru programs from a seed, for tests that run one program in two ways and compare.
//!
//! Each program ends soon, prints what it computes, and uses the result of every call that can fault. About one in
//! eight faults on purpose, after some output. [`interpret`] says what a program must do.
//!
//! ```
//! let sample = koru_generator::Sample::new(7);
//! assert_eq!(sample.source(), koru_generator::Sample::new(7).source());
//! assert!(sample.folded_source().contains("[comptime] trial("));
//! ```

mod expressions;
mod flows;
mod interpreter;
mod loops;
mod pipelines;
mod tors;

use std::ops::Range;
use std::path::Path;

use koru_core::Compilation;
use koru_core::carrier::Carried;
use koru_core::environment::{Environment, Input, Options};

pub use interpreter::{Behaviour, Overflow, interpret};

/// One generated program.
pub struct Sample {
    /// The imports, tors and taps.
    pub declarations: String,
    /// The top-level flows. Each is one call of a void tor, with literal arguments.
    pub calls: Vec<String>,
    /// Taps do not see the calls that the fold makes, so with this the folded program prints less.
    pub has_printing_tap: bool,
}

impl Sample {
    pub fn new(seed: u64) -> Sample {
        Writer::new(seed).sample()
    }

    /// The text of a `.k` file. It also lexes as Rust.
    pub fn source(&self) -> String {
        self.with_mark("")
    }

    /// The same program, with every top-level flow marked `[comptime]`.
    pub fn folded_source(&self) -> String {
        self.with_mark("[comptime] ")
    }

    fn with_mark(&self, mark: &str) -> String {
        self.calls.iter().fold(self.declarations.clone(), |text, call| format!("{text}{mark}{call}\n"))
    }
}

/// The seeds that a test should try: the range in `KORU_SEEDS`, such as `0..20000`, or else the first `usual`.
///
/// # Panics
/// If the variable holds something else.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var("KORU_SEEDS") else { return 0..usual };
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.expect("KORU_SEEDS is a range such as 0..20000")
}

/// Compiles a program that imports only `std`.
pub fn compile(source: &str, options: &Options) -> Compilation {
    koru_core::compile(&Input::Program("sample.k".into()), options, &OneFile(source))
}

/// A world in which `sample.k` has this text, and there is no other file.
pub struct OneFile<'a>(pub &'a str);

impl Environment for OneFile<'_> {
    fn read(&self, path: &Path) -> std::io::Result<String> {
        if path == Path::new("sample.k") { Ok(self.0.into()) } else { Err(std::io::ErrorKind::NotFound.into()) }
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn flag(&self, _: &str) -> bool {
        false
    }

    fn cfg(&self, _: &proc_macro2::TokenStream) -> bool {
        false
    }

    fn carried(&self, _: &proc_macro2::TokenStream, _: bool) -> Option<Carried> {
        None
    }
}

struct Writer {
    random: fastrand::Rng,
    /// How often, in a hundred, an operation that can fault is chosen over a safe one.
    risk: u32,
    /// How often, in a hundred, a step or an operation is one that keeps a loop from being vectorized.
    clutter: u32,
    names: u32,
    /// The finished tors and taps.
    items: Vec<String>,
    has_printing_tap: bool,
}

impl Writer {
    fn new(seed: u64) -> Writer {
        let mut writer = Writer {
            random: fastrand::Rng::with_seed(seed),
            risk: 0,
            clutter: 0,
            names: 0,
            items: Vec::new(),
            has_printing_tap: false,
        };
        (writer.risk, writer.clutter) = (writer.pick(&[0, 0, 3, 8, 20]), writer.pick(&[0, 0, 5, 15, 40]));
        writer
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.random.u32(..limit)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    fn dares(&mut self) -> bool {
        self.chance(self.risk)
    }

    fn clutters(&mut self) -> bool {
        self.chance(self.clutter)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }
}
