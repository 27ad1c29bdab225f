//! Builds many cases into one executable, since starting rustc or Zig costs more than compiling a case.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, ensure};
use koru_cli::rustc::{self, Toolchain};
use koru_cli::{build, zig};
use koru_core::emit::zig::Unit;

use crate::cases::{Case, Expected, Mode};
use crate::{support, verdict};

pub struct Batch {
    executable: PathBuf,
    /// Why a case is not in it, by the case's name.
    failures: HashMap<String, String>,
}

/// The code of one case.
struct Module {
    rust: String,
    zig: Option<Unit>,
    is_parallel: bool,
}

/// The whole `koru` crate, with its macro.
static WITH_MACRO: LazyLock<Toolchain> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--package", "koru", "--target-dir"]).arg(target);
    rustc::output(cargo.current_dir(support::project())).unwrap();
    Toolchain { library: target.join("debug/libkoru.rlib"), dependencies: target.join("debug/deps") }
});

impl Batch {
    /// A case that does not build is left out, and the rest are built again.
    pub fn build(mode: Mode, cases: &[Arc<Case>], folder: &Path) -> Result<Batch> {
        fs::create_dir_all(folder)?;
        let executable = folder.join(format!("cases{}", std::env::consts::EXE_SUFFIX));
        let mut batch = Batch { executable, failures: HashMap::new() };
        let mut modules = BTreeMap::new();
        for (number, case) in cases.iter().enumerate() {
            match catch_unwind(AssertUnwindSafe(|| generate(case, mode)))
                .unwrap_or(Err(anyhow!("the compiler panicked")))
            {
                Ok(module) => modules.extend(module.map(|module| (number, module))),
                Err(error) => drop(batch.failures.insert(case.name.clone(), error.to_string())),
            }
        }
        while !modules.is_empty() {
            let Err(error) = batch.link(mode, cases, &modules) else { break };
            let (log, numbers) = (format!("{error:#}"), modules.keys().copied().collect::<Vec<_>>());
            let mut blamed: Vec<_> = (modules.iter())
                .map(|(&number, module)| {
                    let files = module.zig.iter().map(Unit::file_name).chain([format!("case_{number}.rs")]);
                    (number, complaints(&log, &files.collect::<Vec<_>>()))
                })
                .filter(|(_, complaints)| !complaints.is_empty())
                .collect();
            if blamed.is_empty() {
                blamed = numbers.iter().map(|&number| (number, log.chars().take(2000).collect())).collect();
            }
            for (number, complaints) in blamed {
                modules.remove(&number);
                batch.failures.insert(cases[number].name.clone(), complaints);
            }
        }
        Ok(batch)
    }

    fn link(&self, mode: Mode, cases: &[Arc<Case>], modules: &BTreeMap<usize, Module>) -> Result<()> {
        let main = self.executable.with_file_name("main.rs");
        let (mut declarations, mut arms) = (String::new(), String::new());
        for (number, module) in modules {
            let text = format!("{}\npub(crate) fn run_case() {{ main() }}", module.rust);
            fs::write(main.with_file_name(format!("case_{number}.rs")), text)?;
            declarations += &format!("mod case_{number};\n");
            arms += &format!("{:?} => case_{number}::run_case(),\n", cases[*number].name);
        }
        let dispatch = format!("match &*std::env::var(\"CASE\").unwrap() {{ {arms} _ => unreachable!() }}");
        fs::write(&main, format!("{declarations} fn main() {{ {dispatch} }}"))?;

        let units: Vec<&Unit> = modules.values().filter_map(|module| module.zig.as_ref()).collect();
        let linked: Vec<String> = if units.is_empty() {
            Vec::new()
        } else {
            zig::link_arguments(&units, None, mode.is_release(), main.parent().unwrap())?
        };
        let mut rustc = if mode == Mode::Macro {
            let mut rustc = WITH_MACRO.command(&main, &self.executable, false);
            rustc.args(["-Dwarnings", "-Funsafe_code"]).env("CARGO_MANIFEST_DIR", cases[0].folder());
            rustc
        } else {
            let toolchain = Toolchain::cached(modules.values().any(|module| module.is_parallel))?;
            let mut rustc = toolchain.command(&main, &self.executable, mode.is_release());
            rustc.args(["--cap-lints=allow", "-Ccodegen-units=4"]);
            rustc
        };
        rustc::output(rustc.arg("--error-format=short").args(linked)).map(drop)
    }

    /// The command that runs `case`, or why it was not built.
    pub fn command(&self, case: &Case) -> Result<Command> {
        if let Some(failure) = self.failures.get(&case.name) {
            return Err(anyhow!("{failure}"));
        }
        let mut command = Command::new(&self.executable);
        command.env("CASE", &case.name).current_dir(case.folder());
        Ok(command)
    }
}

/// Gives nothing for a case that may be refused, and is.
fn generate(case: &Case, mode: Mode) -> Result<Option<Module>> {
    if mode == Mode::Macro {
        return Ok(Some(Module {
            rust: format!("fn main() {{ {}; }}", case.as_block()),
            zig: None,
            is_parallel: false,
        }));
    }
    let compilation = verdict::compile(case, mode);
    if compilation.has_errors() && matches!(case.expected, Expected::BuildsIfAccepted) {
        return verdict::advised(&compilation, "").map(|()| None);
    }
    ensure!(!compilation.has_errors(), "{}", verdict::rendered(&compilation, ""));
    let (rust, zig) = build::generate(&compilation, mode.is_release());
    Ok(Some(Module { rust: rust.to_string(), zig, is_parallel: build::is_parallel(&compilation.program) }))
}

/// The errors in a compiler's `log` that name one of `files`.
fn complaints(log: &str, files: &[String]) -> String {
    let about = |line: &&str| line.contains("error") && files.iter().any(|file| line.contains(file));
    log.lines().filter(about).take(5).collect::<Vec<_>>().join("\n")
}
