//! Compares what a case did with what it should do.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use koru_cli::environment::Disk;
use koru_cli::report;
use koru_cli::units::{Settings, Subject};
use koru_core::Compilation;
use koru_core::environment::{Backend, Input, Options, Stage};
use wait_timeout::ChildExt;

use crate::cases::{Case, Mode, Run};

/// Inside `koru!`, a name that Koru does not know may be Rust's, and then rustc reports it.
const LEFT_TO_RUSTC: [&str; 2] = ["KORU040", "KORU108"];
const PATIENCE: Duration = Duration::from_secs(120);

pub fn compile(case: &Case, mode: Mode) -> Compilation {
    let input = match mode {
        Mode::Macro => koru_core::blocks::find(&case.as_block(), &case.path, case.folder()).unwrap().remove(0).input,
        _ => Input::Program(case.path.clone()),
    };
    let settings = settings(mode);
    let plain = matches!(mode, Mode::RustOff | Mode::ZigOff);
    koru_core::compile(
        &input,
        &Options { verify: true, plain, ..settings.options(Stage::Optimize) },
        &Disk::new(&settings),
    )
}

fn settings(mode: Mode) -> Settings {
    let backend = if matches!(mode, Mode::Zig | Mode::ZigOff | Mode::ZigFast) { Backend::Zig } else { Backend::Rust };
    Settings { release: mode.is_release(), backend, flags: Vec::new() }
}

pub fn rendered(compilation: &Compilation, rust_text: &str) -> String {
    let text = report::render_all(&compilation.diagnostics, &compilation.sources, rust_text);
    anstream::adapter::strip_str(&text).to_string()
}

pub fn faults(case: &Case, mode: Mode, expected: &[String]) -> Result<()> {
    let compilation = compile(case, mode);
    let errors = compilation.diagnostics.iter().filter(|fault| fault.is_error());
    let found = errors.map(|fault| {
        let is_in_block = compilation.sources.rust_spans(fault.span).is_some();
        format!("{} {}", fault.code, compilation.sources.position(fault.span).line - usize::from(is_in_block))
    });
    let (found, mut expected) = (found.collect::<Vec<_>>(), expected.to_vec());
    if mode == Mode::Macro {
        let is_passed_on = |fault: &String| LEFT_TO_RUSTC.iter().any(|code| fault.starts_with(code));
        expected.retain(|fault| found.contains(fault) || !is_passed_on(fault) && !compilation.incomplete);
    }
    ensure!(found == expected, "wanted {expected:?}, found {found:?}\n{}", rendered(&compilation, &case.as_block()));
    advised(&compilation, &case.as_block())
}

pub fn advised(compilation: &Compilation, rust_text: &str) -> Result<()> {
    let advised = compilation.diagnostics.iter().all(|fault| !fault.help.is_empty());
    ensure!(advised, "an error does not say what to write\n{}", rendered(compilation, rust_text));
    Ok(())
}

pub fn only_code(case: &Case, code: Option<&str>) -> Result<()> {
    let settings = settings(case.modes[0]);
    let units = Subject::open(&case.path, &settings)?.each(Stage::Optimize);
    let codes: Vec<_> = units.iter().flat_map(|unit| &unit.compilation.diagnostics).map(|fault| fault.code).collect();
    let fits = match code {
        Some(code) => !codes.is_empty() && codes.iter().all(|&found| code.is_empty() || found == code),
        None => codes.is_empty(),
    };
    let shown: String = units.iter().map(|unit| rendered(&unit.compilation, &case.text)).collect();
    ensure!(fits, "wanted {code:?}, found {codes:?}\n{shown}");
    Ok(())
}

pub fn run(mut command: Command, expected: &Run) -> Result<()> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let stdin = expected.input.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from);
    let mut child = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill()?;
        bail!("it did not end within {PATIENCE:?}");
    };
    let (output, complaints) = (written(stdout)?, written(stderr)?);
    let complaints = String::from_utf8_lossy(&complaints);
    match &expected.panic {
        None => ensure!(status.success(), "{status}\n{complaints}"),
        Some(text) => ensure!(
            status.code() == Some(101) && complaints.contains(text),
            "wanted a panic with `{text}`: {status}\n{complaints}"
        ),
    }
    let [wanted, found] = [&expected.output, &output].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output == expected.output, "wanted:\n{wanted}\nfound:\n{found}");
    Ok(())
}

fn written(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
