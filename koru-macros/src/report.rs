//! Diagnostics as tokens that rustc reports.

use koru_core::diagnostic::Diagnostic;
use koru_core::source::{Content, Sources};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use crate::surroundings::package_root;

/// One macro call that reports all the errors. It is well formed as an item, a statement and an expression.
pub fn errors(faults: &[Diagnostic], sources: &Sources, invocation: Span) -> TokenStream {
    let errors: Vec<_> = faults
        .iter()
        .filter(|fault| fault.is_error())
        .map(|fault| {
            let (first, last) = sources.rust_spans(fault.span).unwrap_or((invocation, invocation));
            error(&message(fault, sources), first, last)
        })
        .collect();
    match &errors[..] {
        [] => TokenStream::new(),
        [one] => one.clone(),
        all => quote_spanned!(Span::mixed_site()=> ::core::compile_error! { ::core::concat!(#(#all),*) }),
    }
}

/// rustc underlines from the path of the call to its braces. The path takes this crate's edition.
pub fn error(message: &str, first: Span, last: Span) -> TokenStream {
    let (core, braces) =
        (quote_spanned!(Span::mixed_site().located_at(first)=> core), quote_spanned!(last=> { #message }));
    quote_spanned!(first=> ::#core::compile_error! #braces)
}

/// Items that report the warnings. On stable Rust a macro can warn only through a deprecated item.
pub fn warnings(faults: &[Diagnostic], sources: &Sources, invocation: Span) -> TokenStream {
    let warning = |fault: &Diagnostic| {
        let (note, at) =
            (message(fault, sources), sources.rust_spans(fault.span).map_or(invocation, |(first, _)| first));
        let used = quote_spanned!(at=> Koru);
        quote_spanned!(Span::mixed_site()=> const _: () = { #[deprecated(note = #note)] struct Koru; let _ = #used; };)
    };
    faults.iter().filter(|fault| !fault.is_error()).map(warning).collect()
}

fn message(fault: &Diagnostic, sources: &Sources) -> String {
    let mut text = format!("{}: {}", fault.code, fault.message);
    if sources.rust_spans(fault.span).is_none() {
        text += &format!("\nat {}", place(fault.span, sources));
    }
    text.extend(fault.notes.iter().map(|(span, note)| format!("\nnote: {note}, at {}", place(*span, sources))));
    if !fault.help.is_empty() {
        text += &format!("\nhelp: {}", fault.help);
    }
    text
}

fn place(span: koru_core::source::Span, sources: &Sources) -> String {
    let (source, at) = (sources.get(span.source), sources.position(span));
    let path = source.path.strip_prefix(package_root()).unwrap_or(&source.path).display();
    match &source.content {
        Content::Tokens(_) => format!("line {}", at.line),
        Content::Text { .. } if source.path.extension().is_none_or(|extension| extension != "k") => path.to_string(),
        Content::Text { .. } => format!("{path}:{}:{}", at.line, at.column),
    }
}
