//! `cargo bench`: hands its arguments to the benchmark crate, whose rivals stay out of `koru`'s dependencies.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let (flags, topics): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--package", "koru-benches", "--bin", "report", "--"]).args(topics);
    Ok(if cargo.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
