//! Compiles what a file holds: one program, or the blocks of a Rust file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{panic, thread};

use anyhow::{Context, Result};
use koru_core::Compilation;
use koru_core::blocks::{self, Found};
use koru_core::carrier::{Cutter, Exports};
use koru_core::environment::{Backend, Input, Options, Stage};

use crate::environment::{self, Disk};
use crate::failure::Refused;
use crate::report;

/// Enough for the deepest nesting that the limits allow, in an unoptimized compiler.
pub const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub release: bool,
    pub backend: Backend,
    pub flags: Vec<String>,
}

/// A file that a command was given.
pub struct Subject<'s> {
    settings: &'s Settings,
    /// The text of a Rust file, which the positions in its blocks refer to.
    rust_text: String,
    /// Each program or block, and where a block stands.
    inputs: Vec<(Input, Option<String>)>,
    /// What each block offers the others.
    exports: Vec<Exports>,
}

pub struct Unit {
    pub compilation: Compilation,
    /// `file:line`, for a block.
    pub place: Option<String>,
}

impl Settings {
    pub fn options(&self, stop_after: Stage) -> Options {
        Options { backend: self.backend, stop_after, ..Options::default() }
    }
}

/// Compiles one input and prints its diagnostics.
pub fn compile(input: &Input, settings: &Settings, options: &Options) -> Result<Compilation> {
    let compilation = koru_core::compile(input, options, &Disk::new(settings));
    report::diagnostics(&compilation.diagnostics, &compilation.sources, "");
    if compilation.has_errors() { Err(Refused.into()) } else { Ok(compilation) }
}

impl<'s> Subject<'s> {
    pub fn open(file: &Path, settings: &'s Settings) -> Result<Self> {
        let mut subject = Subject { settings, rust_text: String::new(), inputs: Vec::new(), exports: Vec::new() };
        if !is_rust(environment::existing(file)?) {
            subject.inputs.push((Input::Program(file.into()), None));
            return Ok(subject);
        }
        subject.rust_text = environment::read_source(file)?.trim_start_matches('\u{feff}').into();
        for Found { input, group, templated } in rust_blocks(&subject.rust_text, file)? {
            let place = format!("{}:{}", file.display(), group.span().start().line);
            if templated {
                report::note(&format!("the block at {place} is part of a `macro_rules!`, so it is left out"));
            } else {
                subject.inputs.push((input, Some(place)));
            }
        }
        if subject.inputs.is_empty() {
            report::note(&format!("`{}` has no `koru!` block", file.display()));
        }
        subject.exports = subject.each(Stage::Lower).into_iter().map(|unit| unit.compilation.exports).collect();
        Ok(subject)
    }

    /// Runs the passes up to `stage` and prints the diagnostics. Gives the units that are whole.
    pub fn compile(&self, stage: Stage) -> Result<Vec<Unit>> {
        let units = self.each(stage);
        for Unit { compilation, place } in &units {
            report::diagnostics(&compilation.diagnostics, &compilation.sources, &self.rust_text);
            if let Some(place) = place.as_ref().filter(|_| compilation.incomplete) {
                report::note(&format!("the block at {place} calls a tor from outside this file, so it is only parsed"));
            }
        }
        if units.iter().any(|unit| unit.compilation.has_errors()) {
            return Err(Refused.into());
        }
        Ok(units.into_iter().filter(|unit| !unit.compilation.incomplete).collect())
    }

    /// The units that are whole, as they were written.
    pub fn lower(&self) -> Vec<Unit> {
        self.each(Stage::Lower).into_iter().filter(|unit| !unit.compilation.incomplete).collect()
    }

    /// Runs the passes up to `stage`, and prints nothing.
    pub fn each(&self, stage: Stage) -> Vec<Unit> {
        let cutters: Vec<_> = self
            .exports
            .iter()
            .enumerate()
            .map(|(number, exports)| Cutter::new(exports, &number.to_string()))
            .collect();
        let mut owners: HashMap<&str, Option<usize>> = HashMap::new();
        for (number, exports) in self.exports.iter().enumerate() {
            for name in exports.items.iter().flat_map(|item| &item.names) {
                // Only rustc can tell which of two tors of one name a path means.
                owners.entry(name).and_modify(|owner| *owner = owner.filter(|&n| n == number)).or_insert(Some(number));
            }
        }
        let neighbours = owners.into_iter().filter_map(|(name, owner)| Some((name, &cutters[owner?]))).collect();
        let (disk, options) = (Disk { settings: self.settings, neighbours }, self.settings.options(stage));
        let unit = |(input, place): &(Input, Option<String>)| Unit {
            compilation: koru_core::compile(input, &options, &disk),
            place: place.clone(),
        };
        self.inputs.iter().map(unit).collect()
    }
}

pub fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}

/// The blocks in `text`, which is the content of `file` without a byte order mark.
pub fn rust_blocks(text: &str, file: &Path) -> Result<Vec<Found>> {
    blocks::find(text, file, &package_root(file)).map_err(|fault| report::unlexable(file, text, fault.span()).into())
}

/// The nearest folder above `file` that has a `Cargo.toml`, or else the file's own.
fn package_root(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let mut folders = file.ancestors().skip(1).chain(whole.ancestors().skip(1));
    folders.find(|folder| folder.join("Cargo.toml").is_file()).or(file.parent()).unwrap_or(file).into()
}

pub fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.context("cannot start a thread")?.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}
