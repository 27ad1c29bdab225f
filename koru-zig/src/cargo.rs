//! What Cargo tells a build script, and what the script asks Cargo to watch.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use koru_core::carrier::Carried;
use koru_core::environment::Environment;
use proc_macro2::{TokenStream, TokenTree};

use crate::Error;

/// A block is compiled for each way in which rustc may decide its open options, up to this many.
const MOST_GUESSES: usize = 64;

pub fn required(name: &str) -> Result<String, Error> {
    env::var(name).map_err(|_| Error(format!("`{name}` is not set; call `koru_zig` from a build script")))
}

pub fn out_folder() -> Result<PathBuf, Error> {
    Ok(Path::new(&required("OUT_DIR")?).join("koru-zig"))
}

/// A variable whose change runs the script again.
pub fn watched(name: &str) -> Option<String> {
    if name.is_empty() || name.contains(['=', '\n', '\0']) {
        return None;
    }
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

/// Cargo takes a path that is missing to have changed, and would run the script at every build.
pub fn watch(path: &Path) {
    if path.exists() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// Runs the script again once one of `paths` exists. Cargo skips a dangling link in a folder that it watches.
#[cfg(unix)]
pub fn watch_missing(paths: &[PathBuf]) -> Result<(), Error> {
    let folder = out_folder()?.with_extension("awaited");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    // Without links, the macro still says what to do about a block that was missed.
    let link = |(number, path): (usize, &PathBuf)| std::os::unix::fs::symlink(path, folder.join(number.to_string()));
    let age = |()| fs::File::open(&folder)?.set_modified(std::time::UNIX_EPOCH);
    if paths.iter().enumerate().try_for_each(link).and_then(age).is_ok() {
        watch(&folder);
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn watch_missing(_: &[PathBuf]) -> Result<(), Error> {
    Ok(())
}

/// The values of a `cfg` option, with commas between them.
pub fn cfg(name: &str) -> Option<String> {
    env::var(format!("CARGO_CFG_{}", name.to_uppercase())).ok()
}

/// The world as the macro will see it. One script serves the library, its tests and its docs, so an option that
/// Cargo does not decide, such as `test`, is guessed.
#[derive(Default)]
pub struct World {
    guesses: RefCell<Vec<(String, bool)>>,
    /// The files that were asked for and are not there.
    pub missing: RefCell<Vec<PathBuf>>,
}

impl World {
    /// Calls `compile` for each way of guessing what it asks.
    pub fn each_way(&self, mut compile: impl FnMut()) {
        self.guesses.take();
        for _ in 0..MOST_GUESSES {
            compile();
            let mut guesses = self.guesses.borrow_mut();
            let Some(untried) = guesses.iter().rposition(|(_, holds)| !holds) else { return };
            guesses.truncate(untried + 1);
            guesses[untried].1 = true;
        }
    }

    fn option(&self, name: &str, value: Option<String>) -> bool {
        match (cfg(name), value) {
            (Some(values), Some(value)) => values == value || values.split(',').any(|known| known == value),
            (Some(values), None) => values.is_empty(),
            (None, _) if matches!(name, "unix" | "windows" | "feature") || name.starts_with("target_") => false,
            // An older Cargo never sets this one.
            (None, _) if name == "debug_assertions" && env::var("PROFILE").is_ok_and(|base| base == "release") => false,
            (None, value) => self.guess(format!("{name} {value:?}")),
        }
    }

    fn guess(&self, option: String) -> bool {
        let mut guesses = self.guesses.borrow_mut();
        guesses.iter().find(|(known, _)| *known == option).map(|(_, holds)| *holds).unwrap_or_else(|| {
            guesses.push((option, false));
            false
        })
    }

    fn holds(&self, predicate: &[TokenTree]) -> bool {
        match predicate {
            [TokenTree::Ident(name)] if name == "true" || name == "false" => name == "true",
            [TokenTree::Ident(name)] => self.option(&name.to_string(), None),
            [TokenTree::Ident(name), _, TokenTree::Literal(value)] => match syn::Lit::new(value.clone()) {
                syn::Lit::Str(value) => self.option(&name.to_string(), Some(value.value())),
                _ => false,
            },
            [TokenTree::Ident(name), TokenTree::Group(list)] if name == "any" => self.some(&list.stream(), true),
            [TokenTree::Ident(name), TokenTree::Group(list)] => self.cfg(&list.stream()) == (name == "all"),
            // rustc will refuse it.
            _ => false,
        }
    }

    /// Whether one of the predicates in `list` has this `value`.
    fn some(&self, list: &TokenStream, value: bool) -> bool {
        let list: Vec<_> = list.clone().into_iter().collect();
        let predicates = list.split(|tree| matches!(tree, TokenTree::Punct(comma) if comma.as_char() == ','));
        predicates.filter(|predicate| !predicate.is_empty()).any(|predicate| self.holds(predicate) == value)
    }
}

impl Environment for World {
    fn read(&self, path: &Path) -> io::Result<String> {
        watch(path);
        self.missing.borrow_mut().extend((!path.exists()).then(|| path.into()));
        fs::read_to_string(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        watched(name)
    }

    fn flag(&self, name: &str) -> bool {
        watched("KORU_FLAGS").is_some_and(|flags| flags.split(',').any(|flag| flag.trim().replace('-', "_") == name))
    }

    fn cfg(&self, predicate: &TokenStream) -> bool {
        !self.some(predicate, false)
    }

    /// Zig cannot call another block.
    fn carried(&self, _: &TokenStream, _: bool) -> Option<Carried> {
        None
    }
}
