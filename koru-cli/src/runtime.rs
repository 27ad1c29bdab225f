//! Compiles the `koru` crate without its macro, once for each compiler and version, from sources that we carry.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, rustc};

const SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
const MANIFEST: &str = include_str!("../runtime/koru.toml");
const FORMAT_MANIFEST: &str = include_str!("../runtime/koru-format.toml");
/// Only a program that has a parallel loop waits for this to be fetched and built.
const THREAD_POOL: &str = "rayon = \"1.12\"\n";

/// The folder that holds `libkoru.rlib`, and its dependencies in `deps`.
pub fn compiled(parallel: bool) -> Result<PathBuf> {
    let version = rustc::output(rustc::command().arg("-vV"))?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("`rustc -vV` names no host")?;
    let entry = cache::runtime((SOURCES, MANIFEST, FORMAT_MANIFEST, &version, parallel))?;
    let folder = entry.path.join("target").join(host).join("runtime");
    // Cargo links the library here last, so an interrupted build is simply resumed.
    if !folder.join("libkoru.rlib").exists() {
        unpack(&entry.path, parallel)?;
        let build = |network: &[&str]| rustc::output(cargo(&entry.path, host, parallel).args(network));
        build(&["--offline"]).or_else(|_| build(&[])).context("cannot build Koru's runtime")?;
    }
    Ok(folder)
}

fn unpack(package: &Path, parallel: bool) -> Result<()> {
    let manifest = [MANIFEST, if parallel { THREAD_POOL } else { "" }].concat();
    for (name, text) in [("Cargo.toml", &*manifest), ("koru-format/Cargo.toml", FORMAT_MANIFEST)].iter().chain(SOURCES)
    {
        let path = package.join(name);
        fs::create_dir_all(path.parent().unwrap_or(package))?;
        fs::write(&path, text).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    Ok(())
}

/// It runs in the user's folder, to get the toolchain that `rustc` gets there, but takes no flags from there.
fn cargo(package: &Path, host: &str, parallel: bool) -> Command {
    let mut cargo = Command::new("cargo");
    cargo
        .args(["build", "--profile=runtime", "--quiet", "--target", host, "--manifest-path"])
        .arg(package.join("Cargo.toml"));
    cargo.args(["--features", if parallel { "parallel" } else { "std" }]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "--cfg=koru_runtime_only\x1f--cap-lints=allow");
    cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, package.join("target"))));
    cargo.env("RUSTC", rustc::command().get_program());
    cargo
}
