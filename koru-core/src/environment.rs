//! What a compilation asks of the world around it.

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;

use crate::carrier::Carried;
use crate::syntax;

/// The compiler's only way to files, variables and other blocks.
pub trait Environment {
    /// The text of a UTF-8 file.
    fn read(&self, path: &Path) -> std::io::Result<String>;

    fn variable(&self, name: &str) -> Option<String>;

    /// Whether this build flag is set. `debug` and `release` are asked as `cfg(debug_assertions)`.
    fn flag(&self, name: &str) -> bool;

    /// Whether the flag that a gate or `std/comptime:flag` names is set, `debug` and `release` included.
    fn is_set(&self, name: &str) -> bool {
        match name {
            "debug" | "release" => self.cfg(&quote::quote!(debug_assertions)) == (name == "debug"),
            _ => self.flag(&name.replace('-', "_")),
        }
    }

    /// Whether what stands in a `#[cfg(..)]` holds.
    fn cfg(&self, predicate: &TokenStream) -> bool;

    /// What the tor at this Rust path carries: what a call needs or, if `whole`, all of its block.
    fn carried(&self, path: &TokenStream, whole: bool) -> Option<Carried>;
}

#[derive(Clone)]
pub enum Input {
    /// A whole program. Its imports are relative to its folder.
    Program(PathBuf),
    /// A `.k` file that a Rust crate includes. Its imports are relative to `root`.
    Included { path: PathBuf, root: PathBuf },
    /// One `koru!`. Its imports are relative to `root`.
    Block { block: syntax::Block, root: PathBuf },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    #[default]
    Rust,
    Zig,
}

/// The pass after which to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Lower,
    Fold,
    Taps,
    #[default]
    Optimize,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A block's own `[backend(zig)]` overrides it.
    pub backend: Backend,
    pub stop_after: Stage,
    /// Leave out every optimization that the language does not promise.
    pub plain: bool,
    /// Make of a whole program the one that `koru test` runs.
    pub testing: bool,
    /// Check the IR after each pass, and panic if one broke it. For the compiler's own tests.
    pub verify: bool,
}
