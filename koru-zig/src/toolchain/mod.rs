//! From units to object files. The `koru` command uses this too; it is not an API.

mod compiler;
mod target;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{fs, io};

pub use compiler::Compiler;
use koru_core::emit::zig::{SUPPORT, Unit};
pub use target::Target;

use crate::Error;

/// Without the stack protector and Zig's own runtime library, whose `memcpy` would silently replace the program's.
const FLAGS: &str = "-O ReleaseSafe -fllvm -fPIC -fno-compiler-rt -fno-stack-protector -ffunction-sections \
    -fdata-sections --color off -freference-trace=24";
/// The suffix of a copy's symbols, its number as the runtime's `VectorUnit`, and what that has found in the CPU.
const VECTOR_UNITS: [(&str, u8, &str); 2] = [
    ("_avx2", 2, "+avx2+bmi+bmi2+fma+lzcnt+popcnt"),
    ("_avx512", 3, "+avx2+bmi+bmi2+fma+lzcnt+popcnt+avx512f+avx512bw+avx512cd+avx512dq+avx512vl"),
];

/// All that decides the objects, apart from the units.
#[derive(Debug, Hash)]
pub struct Job {
    pub compiler: Compiler,
    pub target: Target,
    pub debug_info: bool,
    /// Speed matters more than build time, so hot loops are fitted to lanes and copied for each vector unit.
    pub release: bool,
    /// Where Zig keeps what it has parsed of its standard library.
    pub cache: PathBuf,
}

#[derive(Debug)]
pub enum Failure {
    /// What Zig printed.
    Refused(String),
    Other(Error),
}

impl Job {
    /// Compiles `units` together inside `folder`. `c` compiles what catches the panics of their procs.
    pub fn objects(&self, units: &[&Unit], folder: &Path, c: &cc::Build) -> Result<Vec<PathBuf>, Failure> {
        let mut names = HashSet::new();
        let units: Vec<_> = units.iter().copied().filter(|unit| names.insert(&unit.name)).collect();
        fs::create_dir_all(folder)?;
        let own = [("probe.zig", include_str!("probe.zig")), ("guard.c", include_str!("guard.c"))];
        SUPPORT.iter().chain(&own).try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        units.iter().try_for_each(|unit| fs::write(folder.join(unit.file_name()), &unit.text))?;

        let guard = units.iter().find(|unit| unit.has_procs() && self.target.has_jumps).map(|unit| &*unit.name);
        let hot: Vec<_> = units.iter().copied().filter(|unit| unit.dispatches).collect();
        let wider = if self.vectorizes() && self.target.is_x86_64 && !hot.is_empty() { &VECTOR_UNITS[..] } else { &[] };
        let mut objects = vec![self.object(&self.root(&units, "", wider, guard), "", "", folder)?];
        for (suffix, _, features) in wider {
            objects.push(self.object(&self.root(&hot, suffix, &[], guard), suffix, features, folder)?);
        }
        if let Some(prefix) = guard {
            let mut c = c.clone();
            c.define("CATCH", &*format!("{prefix}_catch")).define("THROW", &*format!("{prefix}_throw"));
            objects.extend(c.file(folder.join("guard.c")).out_dir(folder).try_compile_intermediates()?);
        }
        Ok(objects)
    }

    fn vectorizes(&self) -> bool {
        self.release && self.compiler.vectorizes()
    }

    /// The file that Zig starts from. The support files read their settings from it.
    fn root(&self, units: &[&Unit], suffix: &str, wider: &[(&str, u8, &str)], guard: Option<&str>) -> String {
        let wider =
            wider.iter().map(|(suffix, unit, _)| format!(".{{ .suffix = {suffix:?}, .vector_unit = {unit} }},"));
        let files = units.iter().map(|unit| unit.file_name()).chain(self.target.probes.then(|| "probe.zig".into()));
        format!(
            "pub const panic = @import(\"std\").debug.FullPanic(@import(\"koru.zig\").onPanic);\n\
             pub const vectorizes = {};\n\
             pub const suffix = {suffix:?};\n\
             pub const wider_objects = .{{{}}};\n\
             pub const guard_prefix: ?[]const u8 = {};\n\
             comptime {{\n{}}}\n",
            self.vectorizes(),
            wider.collect::<String>(),
            guard.map_or("null".into(), |prefix| format!("{prefix:?}")),
            files.map(|file| format!("    _ = @import({file:?});\n")).collect::<String>(),
        )
    }

    fn object(&self, root: &str, suffix: &str, features: &str, folder: &Path) -> Result<PathBuf, Failure> {
        let (source, object) = (format!("root{suffix}.zig"), format!("root{suffix}.o"));
        fs::write(folder.join(&source), root)?;
        let mut zig = self.compiler.command();
        zig.current_dir(folder).args(["build-obj", &source, &format!("-femit-bin={object}")]);
        zig.args(FLAGS.split_whitespace()).args(self.target.has_libc.then_some("-lc"));
        zig.args(["-target", &self.target.triple, "-mcpu", &format!("{}{features}", self.target.cpu)]);
        zig.arg(if self.target.probes { "-fstack-check" } else { "-fno-stack-check" });
        zig.args((!self.debug_info).then_some("-fstrip"));
        zig.args(["--cache-dir", "cache", "--global-cache-dir"]).arg(&self.cache);
        let done = zig.stdin(Stdio::null()).output()?;
        let log = String::from_utf8_lossy(&done.stderr).trim_end().to_string();
        match done.status.success() {
            true => Ok(folder.join(object)),
            false if log.is_empty() => Err(Failure::Refused(done.status.to_string())),
            false => Err(Failure::Refused(log)),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Other(error.into())
    }
}

impl From<cc::Error> for Failure {
    fn from(error: cc::Error) -> Failure {
        Failure::Other(error.into())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        match failure {
            Failure::Refused(log) => Error(format!("Zig failed:\n{log}")),
            Failure::Other(error) => error,
        }
    }
}
