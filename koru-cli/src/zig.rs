//! The Zig back end of the command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use koru_core::emit::zig::Unit;
use koru_core::source::Sources;
use koru_zig::toolchain::{Compiler, Failure, Job, Target};

use crate::failure::Refused;
use crate::{cache, report, rustc};

/// Compiles `units` in one run of Zig inside `folder`, and gives the arguments with which rustc links them.
/// An error in a proc is printed at its place in `sources`, if they are given.
pub fn link_arguments(units: &[&Unit], sources: Option<&Sources>, release: bool, folder: &Path) -> Result<Vec<String>> {
    let compiler = Compiler::find(std::env::var_os("ZIG").map(PathBuf::from).as_deref())?;
    compiler.doubt().inspect(|doubt| report::note(doubt));
    let facts = rustc::output(rustc::command().args(["--print=host-tuple", "--print=cfg"]))?;
    let host = facts.lines().next().context("rustc names no host")?;
    let option = |name: &str| {
        let values = facts.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix("=\"")?.strip_suffix('"'));
        Some(values.collect::<Vec<_>>().join(","))
    };
    // Zig has locks of its own, so ours is given up at once.
    let cache = cache::runtime(&compiler)?.path.join("zig");
    let job = Job { compiler, target: Target::of(option, None)?, debug_info: false, release, cache };
    let mut c = cc::Build::new();
    c.host(host).target(host).opt_level(1).debug(false).cargo_metadata(false).cargo_warnings(false);
    match (job.objects(units, folder, &c), sources) {
        (Err(Failure::Refused(log)), Some(sources)) if units.iter().any(|unit| unit.is_blamed(&log)) => {
            units.iter().for_each(|unit| report::diagnostics(&unit.diagnostics(&log, sources), sources, ""));
            Err(Refused.into())
        }
        (objects, _) => {
            let objects = objects.map_err(koru_zig::Error::from)?;
            Ok(objects.iter().map(|object| format!("-Clink-arg={}", object.display())).collect())
        }
    }
}
