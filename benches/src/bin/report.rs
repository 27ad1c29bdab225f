//! Runs benchmark topics, which are the other programs in this folder.
//!
//! `cargo bench` runs the headline topics, `cargo bench -- stores taps` those named, and `cargo bench -- all` every
//! one. With `write` among the arguments, each topic's output also replaces its part of `docs/performance.md`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const HEADLINE: [&str; 2] = ["workloads", "kernels"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let (write, named): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "write");
    for topic in chosen_topics(named)? {
        let tables = run(&topic, !write.is_empty())?;
        print!("{tables}");
        if !write.is_empty() {
            write_section(&topic, &tables)?;
        }
    }
    Ok(())
}

fn chosen_topics(named: Vec<String>) -> Result<Vec<String>> {
    let mut known = Vec::new();
    for entry in fs::read_dir(Path::new(PACKAGE).join("src/bin"))? {
        known.extend(entry?.path().file_stem().and_then(|stem| stem.to_str()).map(String::from));
    }
    known.retain(|topic| topic != env!("CARGO_BIN_NAME"));
    known.sort();
    match named.iter().find(|name| !known.contains(name)) {
        Some(name) if name == "all" => Ok(known),
        Some(name) => Err(format!("there is no topic `{name}`; choose from all, {}", known.join(", ")).into()),
        None if named.is_empty() => Ok(HEADLINE.map(String::from).into()),
        None => Ok(named),
    }
}

/// A topic that draws a chart saves it when it is given `write`.
fn run(topic: &str, write: bool) -> Result<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--bin", topic, "--"]).args(write.then_some("write"));
    let output = cargo.current_dir(PACKAGE).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the topic `{topic}` failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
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
