//! From a checked program to an executable.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use koru_core::Compilation;
use koru_core::environment::Backend;
use koru_core::ir::{Program, StepKind, Tor, any_step};
use proc_macro2::TokenStream;

use crate::rustc::{self, Toolchain};
use crate::session::Settings;
use crate::{cache, zig};

/// Builds the program in the cache, where it stays for a minute.
pub fn executable(compilation: &Compilation, settings: &Settings) -> Result<PathBuf> {
    let toolchain = Toolchain::cached(is_parallel(&compilation.program))?;
    let folder = cache::program()?;
    let (code, link_arguments) = match compilation.backend {
        Backend::Rust => (crate::build::emit(compilation), Vec::new()),
        Backend::Zig => {
            let generated = zig::generate(compilation);
            (generated.rust, zig::link_arguments(&[&generated.zig], settings.release, &folder.path)?)
        }
    };
    let main = folder.path.join("generated.rs");
    let executable = folder.path.join(format!("program{}", std::env::consts::EXE_SUFFIX));
    let build = |text: String| {
        fs::write(&main, text)?;
        let mut rustc = toolchain.command(&main, &executable, settings.release);
        rustc.arg(format!("--remap-path-prefix={}=", folder.path.display())).arg("--cap-lints=allow");
        rustc::output(rustc.args(&link_arguments))
    };
    // Laying the code out takes time, and matters only where rustc has something to say about a proc.
    build(code.to_string()).or_else(|_| build(pretty(code)))?;
    Ok(executable)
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

pub fn emit(_: &Compilation) -> TokenStream {
    syn::parse_quote!(compile_error!("the Rust emitter is not implemented");)
}
