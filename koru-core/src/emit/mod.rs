//! The back ends, and the names that they share.

#[macro_use]
pub mod rust;
pub mod zig;

use proc_macro2::{Ident, Span};

/// The Rust identifier for a Koru name: dots become `_`, and a keyword goes raw.
pub fn rust_ident(key: &str, span: Span) -> Ident {
    /// In alphabetical order.
    const KEYWORDS: [&str; 48] = [
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
        "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
        "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
        "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
    ];
    let name = key.replace('.', "_");
    match &*name {
        // These cannot be raw.
        "self" | "Self" | "super" | "crate" | "_" | "" => Ident::new(&format!("{name}__"), span),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => Ident::new(&format!("_{name}"), span),
        _ if KEYWORDS.binary_search(&&*name).is_ok() => Ident::new_raw(&name, span),
        _ => Ident::new(&name, span),
    }
}
