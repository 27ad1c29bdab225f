//! Compiles a changed case where it stands, so that its imports are found.

use std::path::Path;
use std::{fs, io};

use koru_core::carrier::Carried;
use koru_core::environment::Environment;
use proc_macro2::TokenStream;

/// The files on disk, but for one that has another text.
pub struct Edited<'t> {
    pub path: &'t Path,
    pub text: &'t str,
}

impl Environment for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<String> {
        if path == self.path { Ok(self.text.into()) } else { fs::read_to_string(path) }
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn flag(&self, _: &str) -> bool {
        false
    }

    fn cfg(&self, _: &TokenStream) -> bool {
        true
    }

    fn carried(&self, _: &TokenStream, _: bool) -> Option<Carried> {
        None
    }
}
