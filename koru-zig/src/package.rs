//! Finds the Zig blocks of a package, and writes their Zig.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use koru_core::blocks::{self, Found};
use koru_core::emit::zig::{self, Unit};
use koru_core::environment::{Backend, Environment, Input, Options};
use walkdir::{DirEntry, WalkDir};

use crate::Error;
use crate::cargo::{self, World};

/// Where Cargo looks for targets by itself.
const TARGET_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

/// Every unit that the macro may ask for, in the package and in `more_sources`.
pub fn units(more_sources: &[PathBuf]) -> Result<Vec<Unit>, Error> {
    let (root, world) = (PathBuf::from(cargo::required("CARGO_MANIFEST_DIR")?), World::default());
    let mut units = BTreeMap::new();
    for file in rust_files(&root, more_sources)? {
        for input in blocks_in(&file, &root).filter(|input| may_name_a_backend(input, &world)) {
            world.each_way(|| units.extend(units_of(&input, &world).into_iter().map(|unit| (unit.name.clone(), unit))));
        }
    }
    let mut missing = world.missing.take();
    missing.extend(TARGET_FOLDERS.map(|folder| root.join(folder)).into_iter().filter(|folder| !folder.exists()));
    cargo::watch_missing(&missing)?;
    Ok(units.into_values().collect())
}

/// A block with errors has none, and the macro reports them.
fn units_of(input: &Input, world: &World) -> Vec<Unit> {
    let compilation = koru_core::compile(input, &Options::default(), world);
    if compilation.backend != Backend::Zig || compilation.has_errors() || compilation.incomplete {
        return Vec::new();
    }
    // Cargo does not tell a script whether the profile checks for overflow. The macro asks for the one that fits.
    // Where the two have one name, the last is kept, which is the one with copies for wider vectors.
    let salt = zig::salt(world);
    [true, false].into_iter().filter_map(|checks| zig::unit(&compilation, &salt, checks)).collect()
}

/// A manifest or a `#[path]` may put a source anywhere, so this looks in all of the package.
fn rust_files(root: &Path, more_sources: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).max_depth(1).sort_by_file_name() {
        let Some(entry) = entry.ok().filter(is_own) else { continue };
        let found = rust_files_in(entry.path());
        if !found.is_empty() || TARGET_FOLDERS.iter().any(|folder| entry.file_name() == *folder) {
            cargo::watch(entry.path());
        }
        files.extend(found);
    }
    for source in more_sources.iter().map(|source| root.join(source)) {
        if !source.exists() {
            return Err(Error(format!("`Build::source` names `{}`, which does not exist", source.display())));
        }
        // What the script itself writes changes at every run.
        if !source.starts_with(cargo::required("OUT_DIR")?) {
            cargo::watch(&source);
        }
        files.extend(rust_files_in(&source));
    }
    Ok(files)
}

fn rust_files_in(path: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || is_own(entry)).flatten();
    let is_rust = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "rs") && path.is_file();
    entries.map(DirEntry::into_path).filter(is_rust).collect()
}

/// Leaves out hidden files, other packages and Cargo's own output.
fn is_own(entry: &DirEntry) -> bool {
    let is_apart =
        ["Cargo.toml", "CACHEDIR.TAG", ".rustc_info.json"].iter().any(|mark| entry.path().join(mark).exists());
    let holds_output = cargo::out_folder().is_ok_and(|out| out.starts_with(entry.path()));
    !is_apart && !holds_output && !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A file that cannot be read or lexed has none, and rustc reports it if it is used.
fn blocks_in(file: &Path, root: &Path) -> impl Iterator<Item = Input> {
    let text = fs::read_to_string(file).ok().filter(|text| text.contains("koru")).unwrap_or_default();
    // This is the text as rustc shows it to the macro.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let found = blocks::find(&text, file, root).unwrap_or_default();
    found.into_iter().filter_map(|Found { input, templated, .. }| (!templated).then_some(input))
}

/// Saves compiling most of the blocks that stay in Rust.
fn may_name_a_backend(input: &Input, world: &World) -> bool {
    match input {
        Input::Block { block, .. } => block.tokens.to_string().contains("backend"),
        Input::Included { path, .. } | Input::Program(path) => {
            world.read(path).is_ok_and(|text| text.contains("backend"))
        }
    }
}
