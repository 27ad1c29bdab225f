//! From a checked program to an executable.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use koru_core::Compilation;
use koru_core::emit::zig::Unit;
use koru_core::environment::Backend;
use koru_core::ir::{Body, Program, StepKind, Tor, any_step};
use proc_macro2::TokenStream;

use crate::rustc::{self, Toolchain};
use crate::units::Settings;
use crate::{cache, zig};

/// Builds the program in the cache, unless the same code has been built there lately.
pub fn executable(compilation: &Compilation, settings: &Settings) -> Result<PathBuf> {
    let toolchain = Toolchain::cached(is_parallel(&compilation.program))?;
    let (text, unit) = match compilation.backend {
        Backend::Rust => (koru_core::emit::rust::located_program(compilation), None),
        Backend::Zig => {
            let (code, unit) = generate(compilation, settings.release);
            (code.to_string(), unit)
        }
    };
    let folder = cache::program((&text, unit.as_ref().map(|unit| &unit.text), settings.release, &toolchain.library))?;
    let executable = folder.path.join(format!("program{}", std::env::consts::EXE_SUFFIX));
    // A proc may read files and variables while it is compiled.
    if executable.exists() && !has_own_procs(&compilation.program) {
        return Ok(executable);
    }
    let linked =
        unit.map(|unit| zig::link_arguments(&[&unit], Some(&compilation.sources), settings.release, &folder.path));
    let linked = linked.transpose()?.unwrap_or_default();
    let (main, draft) = (folder.path.join("generated.rs"), folder.path.join("draft"));
    let build = |text: String| {
        fs::write(&main, text)?;
        let mut rustc = toolchain.command(&main, &draft, settings.release);
        rustc.arg(format!("--remap-path-prefix={}=", folder.path.display())).arg("--cap-lints=allow");
        rustc::output(rustc.args(&linked))
    };
    // Laying the code out takes time, and matters only where rustc has something to say about a proc.
    build(text).or_else(|_| build(pretty(generate(compilation, settings.release).0)))?;
    fs::rename(draft, &executable)?;
    Ok(executable)
}

/// A whole `main.rs` and, for the Zig back end, the Zig that it links.
pub fn generate(compilation: &Compilation, release: bool) -> (TokenStream, Option<Unit>) {
    match compilation.backend {
        Backend::Rust => (koru_core::emit::rust::program(compilation), None),
        Backend::Zig => koru_core::emit::zig::program(compilation, !release),
    }
}

fn has_own_procs(program: &Program) -> bool {
    program.tor_ids().any(|tor| matches!(program[tor].body, Body::Proc(_)) && !program.is_library(tor))
}

pub fn is_parallel(program: &Program) -> bool {
    let mut flows = program.tors.iter().filter_map(Tor::flow);
    flows.any(|flow| any_step(&flow.steps, |step| matches!(step.kind, StepKind::Parallel(_))))
}

/// Lays out items, or one expression. Tokens that are neither, because of a faulty proc, stay on one line.
pub fn pretty(code: TokenStream) -> String {
    if let Ok(items) = syn::parse2(code.clone()) {
        return prettyplease::unparse(&items);
    }
    match syn::parse2::<syn::Expr>(code.clone()) {
        Ok(value) => prettyplease::unparse(&syn::parse_quote!(fn block() { #value })),
        Err(_) => format!("{code}\n"),
    }
}
