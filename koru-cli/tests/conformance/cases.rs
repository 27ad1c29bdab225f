//! What a case is, and how one is read from its files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support;

/// A way from a case's text to its result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// As `koru run` does it.
    File,
    /// Pasted into `koru! { }`.
    Macro,
    Zig,
    Release,
    /// Without the optimizer. Only generated programs run in this mode and the next two.
    RustOff,
    ZigOff,
    /// On Zig, as with `--release`.
    ZigFast,
}

pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub text: String,
    pub modes: Vec<Mode>,
    pub expected: Expected,
}

pub enum Expected {
    /// These errors, each as `CODE LINE`.
    Faults(Vec<String>),
    /// Diagnostics that all have this code, or any one code if it is empty. With `None`, no error.
    Code(Option<String>),
    Builds,
    BuildsIfAccepted,
    Runs(Run),
}

#[derive(Default)]
pub struct Run {
    pub input: Option<PathBuf>,
    pub output: Vec<u8>,
    /// It fails, and says this.
    pub panic: Option<String>,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Mode::File => "file",
            Mode::Macro => "macro",
            Mode::Zig => "zig",
            Mode::Release => "release",
            Mode::RustOff => "rust-off",
            Mode::ZigOff => "zig-off",
            Mode::ZigFast => "zig-fast",
        }
    }

    pub fn is_release(self) -> bool {
        matches!(self, Mode::Release | Mode::ZigFast)
    }
}

pub fn all() -> Vec<Case> {
    support::files("tests/conformance", "k").into_iter().filter_map(Case::read).collect()
}

/// Programs that nest almost as deep as the limit allows, written to files under `scratch`.
pub fn nested(scratch: &Path) -> Vec<Case> {
    let case = |(number, nest): (usize, &fn(usize) -> String)| {
        let (path, text) = (scratch.join(format!("nested-{number}.k")), nest(koru_core::limits::NESTING - 8));
        fs::write(&path, &text).unwrap();
        let modes = vec![Mode::File, Mode::Macro, Mode::Zig];
        Case { name: format!("nested/{number}"), path, text, modes, expected: Expected::Builds }
    };
    support::nests::NESTS.iter().enumerate().map(case).collect()
}

impl Case {
    /// A file with no expected result is a module that cases import.
    fn read(path: PathBuf) -> Option<Case> {
        let beside = |extension: &str| Some(path.with_extension(extension)).filter(|file| file.exists());
        let (expected, mut modes) = if let Some(faults) = beside("err") {
            let faults = support::read(&faults).lines().map(String::from).collect();
            (Expected::Faults(faults), vec![Mode::File, Mode::Macro])
        } else {
            let panic = beside("panic").map(|file| support::read(&file).trim().into());
            let run = Run { input: beside("in"), output: fs::read(beside("out")?).unwrap(), panic };
            (Expected::Runs(run), vec![Mode::File, Mode::Macro, Mode::Zig, Mode::Release])
        };
        let text = support::read(&path);
        let skipped = text.lines().filter_map(|line| line.strip_prefix("// skip:")?.split('(').next());
        let skipped: Vec<_> = skipped.flat_map(str::split_whitespace).collect();
        modes.retain(|mode| !skipped.contains(&mode.name()) && (*mode != Mode::Macro || lexes_as_rust(&text)));
        let name = path.strip_prefix(support::project().join("tests/conformance")).unwrap().with_extension("");
        Some(Case { name: name.display().to_string(), path, text, modes, expected })
    }

    pub fn is_built(&self) -> bool {
        matches!(self.expected, Expected::Builds | Expected::BuildsIfAccepted | Expected::Runs(_))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap()
    }

    pub fn imports_files(&self) -> bool {
        let imported = self.text.lines().filter_map(|line| Some(line.split("//").next()?.split_once("import ")?.1));
        imported.into_iter().any(|module| !module.starts_with("std"))
    }

    /// The text in a `koru!`, one line further down than in its file.
    pub fn as_block(&self) -> String {
        format!("koru::koru! {{\n{}\n}}", self.text.trim_start_matches('\u{feff}'))
    }
}

fn lexes_as_rust(text: &str) -> bool {
    use proc_macro2::{TokenStream, TokenTree};
    // proc-macro2 takes `it's` for a name and a lifetime, where rustc sees a reserved prefix.
    fn has_prefix(stream: TokenStream) -> bool {
        let trees: Vec<_> = stream.into_iter().collect();
        let reserved = |pair: &[TokenTree]| {
            let touches = pair[0].span().end() == pair[1].span().start();
            matches!(pair[0], TokenTree::Ident(_)) && touches && pair[1].to_string().starts_with(['\'', '"', '#'])
        };
        trees.windows(2).any(reserved)
            || trees.iter().any(|tree| matches!(tree, TokenTree::Group(group) if has_prefix(group.stream())))
    }
    text.parse().is_ok_and(|stream| !has_prefix(stream))
}
