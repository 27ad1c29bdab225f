//! The files, variables and flags that the command line shows to the compiler.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use koru_core::carrier::{Carried, Cutter};
use koru_core::environment::Environment;
use proc_macro2::TokenStream;

use crate::failure::WrongCall;
use crate::units::Settings;

/// Nothing larger is read, so a wrong path cannot exhaust memory.
const READ_BYTES: u64 = 64 << 20;

pub struct Disk<'a> {
    pub settings: &'a Settings,
    /// For each tor of a Rust file, by the key of its name: the block that declares it.
    pub neighbours: HashMap<&'a str, &'a Cutter<'a>>,
}

impl<'a> Disk<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Disk { settings, neighbours: HashMap::new() }
    }
}

impl Environment for Disk<'_> {
    fn read(&self, path: &Path) -> io::Result<String> {
        read(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn flag(&self, name: &str) -> bool {
        self.settings.flags.iter().any(|flag| flag.replace('-', "_") == name)
    }

    /// Only Cargo knows the features and the target, so every other predicate counts as true.
    fn cfg(&self, predicate: &TokenStream) -> bool {
        match predicate.to_string().replace(' ', "").as_str() {
            "debug_assertions" => !self.settings.release,
            "not(debug_assertions)" => self.settings.release,
            _ => true,
        }
    }

    fn carried(&self, path: &TokenStream, whole: bool) -> Option<Carried> {
        let last = path.clone().into_iter().last()?.to_string();
        let tor = last.trim_start_matches("r#");
        let block = self.neighbours.get(tor)?;
        Some(if whole { Carried { tor: tor.into(), ..block.whole() } } else { block.tor(tor) })
    }
}

/// `file`, if the command line named something that is there and is no folder.
pub fn existing(file: &Path) -> Result<&Path, WrongCall> {
    match fs::metadata(file) {
        Ok(found) if found.is_dir() => Err(WrongCall(format!("`{}` is a folder; name a file in it", file.display()))),
        Ok(_) => Ok(file),
        Err(error) => Err(WrongCall(format!("cannot read `{}`: {error}", file.display()))),
    }
}

pub fn read_source(file: &Path) -> Result<String> {
    read(file).with_context(|| format!("cannot read `{}`", file.display()))
}

fn read(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?.take(READ_BYTES + 1);
    let mut text = String::new();
    let read = file.read_to_string(&mut text);
    if file.limit() == 0 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MiB", READ_BYTES >> 20)));
    }
    read.map(|_| text)
}

/// Gives `file` a new text in one step, so that a full disk or an interruption cannot lose the old one.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = file.canonicalize()?;
    let permissions = File::options().append(true).open(&file)?.metadata()?.permissions();
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    Ok(draft.persist(&file).map(drop)?)
}
