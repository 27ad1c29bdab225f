//! What the fuzz targets share.

use std::io;
use std::path::Path;

use koru_core::carrier::Carried;
use koru_core::environment::{Environment, Input, Options};
use koru_core::source::Content;
use koru_core::{Compilation, blocks};
use proc_macro2::TokenStream;

const ENTRY: &str = "main.k";

/// A world that holds one file.
struct OneFile<'t>(&'t str);

impl Environment for OneFile<'_> {
    fn read(&self, path: &Path) -> io::Result<String> {
        if path == Path::new(ENTRY) { Ok(self.0.into()) } else { Err(io::ErrorKind::NotFound.into()) }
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

pub fn compile_file(text: &str) -> Compilation {
    compile(&Input::Program(ENTRY.into()), text)
}

/// `text` as the inside of a `koru!`, if Rust can lex it.
pub fn block(text: &str) -> Option<Input> {
    // proc-macro2 would otherwise keep every text that it has ever lexed.
    proc_macro2::extra::invalidate_current_thread_spans();
    let found = blocks::find(&format!("koru! {{\n{text}\n}}"), Path::new("main.rs"), Path::new("")).ok()?;
    Some(found.into_iter().next()?.input)
}

/// Runs every pass, verifying the IR after each. Any diagnostic must point into its source and give advice.
pub fn compile(input: &Input, text: &str) -> Compilation {
    let compilation = koru_core::compile(input, &Options { verify: true, ..Options::default() }, &OneFile(text));
    for fault in &compilation.diagnostics {
        assert!(!fault.help.is_empty(), "{fault:?} does not say what to write");
        if let Content::Text { text, .. } = &compilation.sources.get(fault.span.source).content {
            assert!(text.get(fault.span.range()).is_some(), "{fault:?} points outside its source");
        }
    }
    compilation
}
