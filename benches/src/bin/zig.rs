//! The Zig back end. Its measurements are a package of their own, so that no other topic needs Zig.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--release", "--package", "koru-benches-zig"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    Ok(if cargo.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
