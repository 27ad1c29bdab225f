//! Finds Zig.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

const OLDEST: [u32; 3] = [0, 15, 2];
const NEWEST_TESTED: [u32; 2] = [0, 17];
const HOW_TO_INSTALL: &str =
    "install Zig 0.15.2 to 0.17, with `pip install ziglang` for one, or name it in the variable `ZIG`";
/// The package installs no command, and Python takes longer to start than Zig.
const ASK_PYTHON: &str = "import os, ziglang; print(os.path.join(os.path.dirname(ziglang.__file__), 'zig'))";

#[derive(Debug, Hash)]
pub struct Compiler {
    program: PathBuf,
    pub version: String,
}

impl Compiler {
    /// The one that the variable `ZIG` has `named`, or else the first that is new enough on the `PATH` and in Python.
    pub fn find(named: Option<&Path>) -> Result<Compiler, Error> {
        if let Some(program) = named.filter(|program| !program.as_os_str().is_empty()) {
            return Compiler::at(program, "the variable `ZIG`");
        }
        let in_python =
            ["python3", "python"].into_iter().filter_map(|python| answer(python.as_ref(), &["-c", ASK_PYTHON]).ok());
        let mut too_old = None;
        for compiler in
            ["zig".to_string()].into_iter().chain(in_python).filter_map(|program| probe(program.as_ref()).ok())
        {
            match compiler.supported() {
                Ok(compiler) => return Ok(compiler),
                Err(error) => too_old = too_old.or(Some(error)),
            }
        }
        Err(too_old
            .unwrap_or_else(|| Error(format!("the Zig back end needs Zig, and none was found; {HOW_TO_INSTALL}"))))
    }

    /// The one that `namer` has chosen, and no other.
    pub fn at(program: &Path, namer: &str) -> Result<Compiler, Error> {
        let broken = |why: String| {
            Error(format!("{namer} names `{}`, which does not run as Zig: {why}; {HOW_TO_INSTALL}", program.display()))
        };
        probe(program).map_err(broken)?.supported()
    }

    /// A warning, if it is newer than any that Koru was tested with.
    pub fn doubt(&self) -> Option<String> {
        let [major, minor] = NEWEST_TESTED;
        (numbers(&self.version)?[..2] > NEWEST_TESTED[..])
            .then(|| format!("Zig {} is newer than {major}.{minor}, the last that Koru was tested with", self.version))
    }

    /// These two versions have LLVM's loop vectorizer turned off.
    pub fn vectorizes(&self) -> bool {
        !matches!(numbers(&self.version), Some([0, 16 | 17, _]))
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    fn supported(self) -> Result<Compiler, Error> {
        match numbers(&self.version) >= Some(OLDEST) {
            true => Ok(self),
            false => Err(Error(format!("Zig {} is too old for Koru; {HOW_TO_INSTALL}", self.version))),
        }
    }
}

fn probe(program: &Path) -> Result<Compiler, String> {
    // Zig will run in another folder.
    let is_path = program.components().count() > 1;
    let program =
        if is_path { std::path::absolute(program).map_err(|error| error.to_string())? } else { program.into() };
    let version = answer(&program, &["version"])?;
    numbers(&version).ok_or("it prints no version")?;
    Ok(Compiler { program, version })
}

fn answer(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let done =
        Command::new(program).args(arguments).stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    if done.status.success() {
        Ok(String::from_utf8_lossy(&done.stdout).trim().into())
    } else {
        Err(done.status.to_string())
    }
}

/// Reads the start of a version such as `0.16.0-dev.1+abc`.
fn numbers(version: &str) -> Option<[u32; 3]> {
    let mut parts = version.split(['.', '-', '+']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(version: &str) -> Compiler {
        Compiler { program: "zig".into(), version: version.into() }
    }

    #[test]
    fn an_old_zig_is_refused_and_a_new_one_is_doubted() {
        assert!(of("0.15.1").supported().unwrap_err().0.starts_with("Zig 0.15.1 is too old"));
        assert!(of("0.9.12").supported().is_err());
        for version in ["0.15.2", "0.16.0-dev.7+abc", "0.17.9"] {
            assert_eq!(of(version).supported().unwrap().doubt(), None);
        }
        assert!(of("1.0.0").supported().unwrap().doubt().is_some());
    }
}
