//! `koru test`: runs a program's tests, then compares the variants of each tor that has several.

mod comparison;
mod inputs;

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use koru_core::environment::{Input, Options, Stage};
use koru_core::testing::Comparison;

use crate::build;
use crate::units::{self, Settings};
use comparison::Verdict;

pub fn test(file: &Path, settings: &Settings) -> Result<ExitCode> {
    let options = Options { testing: true, ..settings.options(Stage::Optimize) };
    let compilation = units::compile(&Input::Program(file.into()), settings, &options)?;
    let (suite, mut out) = (&compilation.suite, io::stdout());
    let has_jobs = !suite.tests.is_empty() || suite.comparisons.iter().any(|comparison| comparison.plan.is_ok());
    let executable = if has_jobs { build::executable(&compilation, settings)? } else { Default::default() };
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (job, name) in suite.tests.iter().enumerate() {
        let mut test = Command::new(&executable);
        let done =
            test.arg(job.to_string()).env("RUST_BACKTRACE", "0").stdin(Stdio::null()).stdout(Stdio::inherit()).output();
        let done = done.context("cannot start the compiled tests")?;
        let said = String::from_utf8_lossy(&done.stderr);
        if done.status.success() {
            passed += 1;
            io::stderr().write_all(&done.stderr)?;
            writeln!(out, "test {name} ... ok")?;
        } else {
            failed += 1;
            writeln!(out, "test {name} ... FAILED")?;
            let why =
                if said.trim().is_empty() { format!("it ended with {}", done.status) } else { plain_panic(&said) };
            why.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
        }
    }
    for Comparison { tor, plan } in &suite.comparisons {
        let verdict = match plan {
            Ok(plan) => comparison::compare(&executable, plan)?,
            Err(why) => Verdict::Skipped(why.clone()),
        };
        let (count, said) = match verdict {
            Verdict::Agree(how) => (&mut passed, format!("ok ({how})")),
            Verdict::Differ(how) => (&mut failed, format!("FAILED\n{how}")),
            Verdict::Skipped(why) => (&mut skipped, format!("skipped ({why})")),
        };
        *count += 1;
        writeln!(out, "variants of {tor} ... {said}")?;
    }
    writeln!(out, "{passed} passed, {failed} failed, {skipped} skipped")?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Standard error without the lines that Rust puts around a panic's message, which speak of generated code.
fn plain_panic(said: &str) -> String {
    let is_frame = |line: &str| {
        line.starts_with("thread '") && line.contains(" panicked at ")
            || line.starts_with("note: run with `RUST_BACKTRACE")
    };
    // An assertion names its own place.
    let is_repeated =
        |line: &str| line.strip_prefix("panicked at ").is_some_and(|place| said.matches(place).count() > 1);
    said.lines().filter(|line| !line.is_empty() && !is_frame(line) && !is_repeated(line)).collect::<Vec<_>>().join("\n")
}
