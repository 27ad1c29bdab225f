//! Makes cases of generated programs. What each must do comes from interpreting its IR as it is before the optimizer.

use std::fs;
use std::path::Path;

use koru_core::environment::{Options, Stage};
use koru_generator::{Behaviour, Overflow, Sample, compile, interpret, seeds};

use crate::cases::{Case, Expected, Mode, Run};

/// Writes the programs to files under `scratch`. Only those whose names hold `filter` are made.
pub fn cases(scratch: &Path, filter: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for seed in seeds(16) {
        let name = format!("generated/{seed}");
        let mut modes =
            vec![Mode::File, Mode::Macro, Mode::Zig, Mode::Release, Mode::RustOff, Mode::ZigOff, Mode::ZigFast];
        modes.retain(|mode| format!("{}::{name}", mode.name()).contains(filter));
        if modes.is_empty() {
            continue;
        }
        let (path, text) = (scratch.join(format!("generated-{seed}.k")), Sample::new(seed).source());
        fs::write(&path, &text).unwrap();
        let program = compile(&text, &Options { stop_after: Stage::Taps, ..Options::default() }).program;
        cases.extend(modes.into_iter().map(|mode| {
            let overflow = if mode.is_release() { Overflow::Wraps } else { Overflow::Faults };
            let Behaviour { output, fault } = interpret(&program, overflow);
            let run = Run { input: None, output: output.into(), panic: fault.map(|_| "panicked".into()) };
            Case {
                name: name.clone(),
                path: path.clone(),
                text: text.clone(),
                modes: vec![mode],
                expected: Expected::Runs(run),
            }
        }));
    }
    cases
}
