//! Builds the `[backend(zig)]` blocks of a crate that uses Koru. Call it from `build.rs`:
//!
//! ```no_run
//! koru_zig::build();
//! ```
//!
//! It finds the blocks in the package's Rust files, compiles those that have changed, and tells the macro what it may
//! link. Zig is the program that the variable `ZIG` names, or else `zig` on the `PATH`, or else the Python package
//! `ziglang`.

mod archives;
mod cargo;
mod package;
#[doc(hidden)]
pub mod toolchain;

use std::path::PathBuf;
use std::{fmt, io, panic, process, thread};

use koru_core::emit::zig::{BUILD_VARIABLE, Built};

/// Enough for the deepest nesting that the compiler allows, in an unoptimized build script.
const STACK_BYTES: usize = 256 << 20;

/// Builds the package's Zig blocks with the default options. On a failure it reports to Cargo and ends the script.
pub fn build() {
    Build::new().compile();
}

/// The options of a build.
///
/// ```no_run
/// koru_zig::Build::new().zig("/opt/zig/zig").cpu("x86_64_v3").compile();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Build {
    zig: Option<PathBuf>,
    cpu: Option<String>,
    sources: Vec<PathBuf>,
}

/// Why the blocks could not be built.
#[derive(Debug)]
pub struct Error(String);

impl Build {
    /// The default options.
    pub fn new() -> Build {
        Build::default()
    }

    /// Uses this Zig compiler, and looks for no other.
    pub fn zig(&mut self, program: impl Into<PathBuf>) -> &mut Build {
        self.zig = Some(program.into());
        self
    }

    /// Compiles for this CPU, as Zig's `-mcpu` names it. The default has the features that rustc is given.
    pub fn cpu(&mut self, cpu: impl Into<String>) -> &mut Build {
        self.cpu = Some(cpu.into());
        self
    }

    /// Also looks for blocks in this file or folder, which lies outside the package or is generated.
    pub fn source(&mut self, path: impl Into<PathBuf>) -> &mut Build {
        self.sources.push(path.into());
        self
    }

    /// Builds the blocks. On a failure it reports to Cargo and ends the script.
    pub fn compile(&self) {
        if let Err(Error(message)) = self.try_compile() {
            message.lines().for_each(|line| println!("cargo::error={line}"));
            // Cargo fails the build for those lines, and would bury them if the script failed as well.
            process::exit(0);
        }
    }

    /// Builds the blocks.
    ///
    /// # Errors
    ///
    /// If Zig is missing or does not know the target. An error in a block is none: the macro reports it in its place.
    pub fn try_compile(&self) -> Result<(), Error> {
        let units = thread::scope(|scope| {
            let finder = thread::Builder::new().stack_size(STACK_BYTES);
            let found = finder.spawn_scoped(scope, || package::units(&self.sources))?.join();
            found.unwrap_or_else(|panic| panic::resume_unwind(panic))
        })?;
        let results = match units.is_empty() || cargo::watched("DOCS_RS").is_some() {
            true => vec![Built::Stub; units.len()],
            false => archives::build(&units, self)?,
        };
        println!("cargo::rustc-env={BUILD_VARIABLE}={}", cargo::required("CARGO_PKG_NAME")?);
        for (unit, built) in units.iter().zip(results) {
            println!("cargo::rustc-env={}={built}", unit.variable());
        }
        Ok(())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error(format!("cannot build the Zig blocks: {error}"))
    }
}

impl From<cc::Error> for Error {
    fn from(error: cc::Error) -> Error {
        Error(format!("cannot link the Zig blocks: {error}"))
    }
}
