//! Says what the figures are measured on.

use std::process::Command;

use koru::{VectorUnit, limit_vector_unit};

fn main() -> std::io::Result<()> {
    let details = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let detail =
        |key: &str| details.lines().find(|line| line.starts_with(key))?.split_once(": ").map(|(_, value)| value);
    let cpu = detail("model name").unwrap_or(std::env::consts::ARCH);
    let family = detail("cpu family").map(|family| format!(" (family {family})")).unwrap_or_default();
    let unit = match limit_vector_unit(VectorUnit::Avx512) {
        VectorUnit::Baseline => "the target's own vectors",
        VectorUnit::Avx2 => "AVX2 (the CPU has no AVX-512)",
        VectorUnit::Avx512 => "AVX-512",
    };
    let (cores, system) = (std::thread::available_parallelism()?, std::env::consts::OS);
    let version = String::from_utf8_lossy(&Command::new("rustc").arg("--version").output()?.stdout).into_owned();
    println!("Measured on {cpu}{family}, {cores} cores, {system}, with {}. Dispatch uses {unit}.\n", version.trim());
    Ok(())
}
