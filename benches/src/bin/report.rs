//! Runs benchmark topics, which are the other programs in this folder.
//!
//! `cargo bench` runs the headline topics, `cargo bench -- stores taps` those named, and `cargo bench -- all` every
//! one. With `write` among the arguments, each topic's output also replaces its part of `docs/performance.md`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const HEADLINE: [&str; 3] = ["machine", "workloads", "kernels"];
/// Topics that are the kernels again, built with other flags.
const REBUILT: [(&str, &[&str]); 2] = [
    ("native", &["-Ctarget-cpu=native"]),
    ("debug", &["-Copt-level=0", "-Cdebug-assertions=on", "-Coverflow-checks=on"]),
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A topic that fails does not stop the others.
fn main() -> Result<()> {
    let (write, named): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "write");
    let (topics, mut failed) = (chosen_topics(named)?, Vec::new());
    // One build for all uses every core, and ends before anything is timed. Each topic reports its own errors.
    let programs = topics.iter().filter(|topic| flags_of(topic).is_none()).flat_map(|topic| ["--bin", topic]);
    cargo("build").arg("--keep-going").args(["--bin", "report"]).args(programs).stderr(Stdio::null()).status()?;
    for topic in &topics {
        if let Err(error) = report(topic, !write.is_empty()) {
            eprintln!("{topic}: {error}");
            failed.push(topic.as_str());
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("these topics failed: {}", failed.join(", ")).into()) }
}

fn chosen_topics(named: Vec<String>) -> Result<Vec<String>> {
    let mut known = Vec::from(REBUILT.map(|(topic, _)| topic.to_string()));
    for entry in fs::read_dir(Path::new(PACKAGE).join("src/bin"))? {
        known.extend(entry?.path().file_stem().and_then(|stem| stem.to_str()).map(String::from));
    }
    known.retain(|topic| topic != env!("CARGO_BIN_NAME"));
    known.sort_by_key(|topic| (flags_of(topic).is_some(), topic.clone()));
    match named.iter().find(|name| !known.contains(name)) {
        Some(name) if name == "all" => Ok(known),
        Some(name) => Err(format!("there is no topic `{name}`; choose from all, {}", known.join(", ")).into()),
        None if named.is_empty() => Ok(HEADLINE.map(String::from).into()),
        None => Ok(named),
    }
}

fn flags_of(topic: &str) -> Option<&'static [&'static str]> {
    REBUILT.into_iter().find(|(name, _)| *name == topic).map(|(_, flags)| flags)
}

fn cargo(command: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([command, "--quiet", "--release"]).current_dir(PACKAGE).stderr(Stdio::inherit());
    cargo
}

/// A topic that draws a chart saves it when it is given `write`.
fn report(topic: &str, write: bool) -> Result<()> {
    let tables = match flags_of(topic) {
        Some(flags) => {
            output(cargo("rustc").args(["--bin", "kernels", "--"]).args(flags))?;
            let kernels = std::env::current_exe()?.with_file_name("kernels");
            output(Command::new(kernels).arg("brief").stderr(Stdio::inherit()))?
        }
        None => output(cargo("run").args(["--bin", topic, "--"]).args(write.then_some("write")))?,
    };
    print!("{tables}");
    if write { write_section(topic, &tables) } else { Ok(()) }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if output.status.success() { Ok(String::from_utf8(output.stdout)?) } else { Err(output.status.to_string().into()) }
}

/// Replaces what stands between the topic's two comments.
fn write_section(topic: &str, tables: &str) -> Result<()> {
    let path = Path::new(PACKAGE).join("../docs/performance.md");
    let page = fs::read_to_string(&path)?;
    let (open, close) = (format!("<!-- {topic} -->"), format!("<!-- /{topic} -->"));
    let missing = || format!("docs/performance.md needs the lines `{open}` and `{close}`");
    let (before, rest) = page.split_once(&open).ok_or_else(missing)?;
    let (_, after) = rest.split_once(&close).ok_or_else(missing)?;
    Ok(fs::write(path, format!("{before}{open}\n{}\n{close}{after}", tables.trim_end()))?)
}
