//! Calls rustc directly, since Cargo would add its own start-up to every run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::{report, runtime};

/// What a generated `main.rs` is built against.
pub struct Toolchain {
    /// The compiled `koru` crate.
    pub library: PathBuf,
    /// The folder of the crates that it needs.
    pub dependencies: PathBuf,
}

impl Toolchain {
    /// With the runtime from the user's cache. `parallel` asks for one that has a thread pool.
    pub fn cached(parallel: bool) -> Result<Toolchain> {
        let folder = match runtime::compiled(parallel) {
            Err(_) if parallel => {
                let serial = runtime::compiled(false)?;
                report::note("Cargo could not fetch or build `rayon`, so parallel loops run on one thread");
                serial
            }
            compiled => compiled?,
        };
        Ok(Toolchain { library: folder.join("libkoru.rlib"), dependencies: folder.join("deps") })
    }

    /// The command that builds the file `main` into `executable`.
    pub fn command(&self, main: &Path, executable: &Path, release: bool) -> Command {
        let joined = |prefix: &str, path: &Path| [prefix.as_ref(), path.as_os_str()].into_iter().collect::<OsString>();
        let mut rustc = command();
        rustc.arg(main).arg("-o").arg(executable).args(["--edition=2024", "--crate-name=main", "-Cstrip=debuginfo"]);
        rustc.arg("--extern").arg(joined("koru=", &self.library));
        rustc.arg("-L").arg(joined("dependency=", &self.dependencies));
        rustc.args(if release { &["-Copt-level=3", "-Ccodegen-units=1"][..] } else { &["-Cembed-bitcode=no"] });
        rustc
    }
}

pub fn command() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

/// Runs a tool of the Rust toolchain and gives what it printed. If it fails, the error is its standard error.
pub fn output(tool: &mut Command) -> Result<String> {
    let name = tool.get_program().display().to_string();
    let done = tool.stdin(Stdio::null()).output().with_context(|| format!("cannot run `{name}`; install Rust"))?;
    if !done.status.success() {
        bail!("`{name}` failed:\n{}", String::from_utf8_lossy(&done.stderr).trim_end());
    }
    Ok(String::from_utf8_lossy(&done.stdout).into())
}
