//! One function for each command.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use koru_core::emit::rust;
use koru_core::emit::zig;
use koru_core::environment::{Backend, Input, Stage};
use koru_core::ir::Remark;

use crate::failure::{Refused, WrongCall};
use crate::units::{self, Settings, Subject, Unit};
use crate::{build, environment, format, graph, index, listing, report};

pub fn run(file: &Path, arguments: &[OsString], settings: &Settings) -> Result<ExitCode> {
    let mut program = Command::new(executable(file, settings)?);
    program.args(arguments);
    hand_over(program, file).context("cannot start the compiled program")
}

/// The program takes this process over, so signals and its status pass with nothing between.
#[cfg(unix)]
fn hand_over(mut program: Command, name: &Path) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(program.arg0(name).exec())
}

#[cfg(not(unix))]
fn hand_over(mut program: Command, _name: &Path) -> io::Result<ExitCode> {
    std::process::exit(program.status()?.code().unwrap_or(1))
}

pub fn build(file: &Path, output: &Path, settings: &Settings) -> Result<()> {
    if output.extension().is_some_and(|extension| extension == "k" || extension == "rs")
        || output.canonicalize().is_ok_and(|output| file.canonicalize().is_ok_and(|file| file == output))
    {
        return Err(WrongCall(format!("`{}` names a source file; give `-o` another path", output.display())).into());
    }
    let built = executable(file, settings)?;
    // An executable that is still running can be removed, but not written to. If this fails, so does the copy.
    if output.is_file() {
        drop(fs::remove_file(output));
    }
    fs::copy(built, output).map(drop).with_context(|| format!("cannot write `{}`", output.display()))
}

fn executable(file: &Path, settings: &Settings) -> Result<PathBuf> {
    let input = Input::Program(program_file(file)?.into());
    build::executable(&units::compile(&input, settings, &settings.options(Stage::Optimize))?, settings)
}

/// `file`, if it can be a whole program.
pub fn program_file(file: &Path) -> Result<&Path> {
    if units::is_rust(environment::existing(file)?) {
        return Err(WrongCall(format!("`{}` is Rust, which Cargo builds; name a `.k` file", file.display())).into());
    }
    Ok(file)
}

pub fn check(files: &[PathBuf], settings: &Settings) -> Result<()> {
    for_each(files, |file| Subject::open(file, settings)?.compile(Stage::Optimize).map(drop))
}

pub fn format(files: &[PathBuf], check: bool) -> Result<()> {
    for_each(files, |file| {
        let text = environment::read_source(file)?;
        let formatted = format::file(&text, file)?;
        if formatted == text {
            Ok(())
        } else if check {
            let line = text.split('\n').zip(formatted.split('\n')).take_while(|(old, new)| old == new).count() + 1;
            anyhow::bail!("{}:{line} is not in the standard layout; run `koru fmt` on it", file.display())
        } else {
            environment::replace(file, &formatted).with_context(|| format!("cannot write `{}`", file.display()))
        }
    })
}

/// Does `work` on every file, even after one has failed.
fn for_each(files: &[PathBuf], work: impl Fn(&Path) -> Result<()>) -> Result<()> {
    files.iter().try_for_each(|file| environment::existing(file).map(drop))?;
    let failures = files.iter().filter_map(|file| work(file).err()).inspect(report::error).count();
    if failures == 0 { Ok(()) } else { Err(Refused.into()) }
}

pub fn emit(file: &Path, stage: Option<Stage>, settings: &Settings) -> Result<()> {
    let subject = Subject::open(file, settings)?;
    let units = subject.compile(stage.unwrap_or_default())?;
    print_each(&units, "//", |unit| match (stage, unit.compilation.backend) {
        (Some(_), _) => listing::program(&unit.compilation.program),
        (None, Backend::Zig) => {
            zig::unit(&unit.compilation, "", !settings.release).map(|unit| unit.text).unwrap_or_default()
        }
        (None, Backend::Rust) if unit.place.is_some() => build::pretty(rust::block(&unit.compilation)),
        (None, Backend::Rust) => build::pretty(rust::program(&unit.compilation)),
    })
}

pub fn explain(subject: &Path, settings: &Settings) -> Result<()> {
    if let Some(code) = subject.to_str().filter(|operand| index::is_code(operand)) {
        let page = index::page(code).ok_or_else(|| WrongCall(format!("there is no error with the code `{code}`")))?;
        return Ok(io::stdout().write_all(index::plain(page).as_bytes())?);
    }
    let units = Subject::open(subject, settings)?.compile(Stage::Optimize)?;
    print_each(&units, "#", |unit| sections(&unit.compilation.program.remarks))
}

/// Gathers the remarks under their headings, which keep the order in which they first occur.
fn sections(remarks: &[Remark]) -> String {
    let mut numbers = std::collections::HashMap::new();
    let mut sections: Vec<String> = Vec::new();
    for Remark { heading, text } in remarks {
        let number = *numbers.entry(heading).or_insert_with(|| {
            sections.push(format!("{heading}\n"));
            sections.len() - 1
        });
        sections[number].extend(["  ", text, "\n"]);
    }
    sections.concat()
}

pub fn graph(file: &Path, settings: &Settings) -> Result<()> {
    let subject = Subject::open(file, settings)?;
    subject.compile(Stage::Optimize)?;
    // Later passes inline the calls and dissolve the taps that the diagram is about.
    Ok(io::stdout().write_all(graph::mermaid(&subject.lower()).as_bytes())?)
}

/// Prints the text of each unit. That of a block follows a comment that says where the block is.
fn print_each(units: &[Unit], comment: &str, text: impl Fn(&Unit) -> String) -> Result<()> {
    let mut out = io::stdout().lock();
    for unit in units {
        if let Some(place) = &unit.place {
            writeln!(out, "{comment} {place}")?;
        }
        out.write_all(text(unit).as_bytes())?;
    }
    Ok(())
}
