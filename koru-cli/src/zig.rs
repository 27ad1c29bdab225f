//! The Zig back end of the command line.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use koru_core::Compilation;
use proc_macro2::TokenStream;

pub struct Generated {
    /// A whole `main.rs`.
    pub rust: TokenStream,
    pub zig: String,
}

pub fn generate(_compilation: &Compilation) -> Generated {
    Generated { rust: TokenStream::new(), zig: String::new() }
}

/// Compiles all `sources` in one run of Zig inside `folder`, and gives the arguments with which rustc links them.
pub fn link_arguments(_sources: &[&str], _release: bool, _folder: &Path) -> Result<Vec<OsString>> {
    bail!("the Zig back end is not implemented")
}
