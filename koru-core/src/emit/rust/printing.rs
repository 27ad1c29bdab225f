//! Templates in Rust. `print.ln("n = {{ n:x }}")` in a whole program becomes
//!
//! ```text
//! { let w = &mut Stdout::begin(); w.put("n = "); w.put(LowerHex(n)); w.put("\n"); w.finish() }
//! ```

use std::fmt::Alignment;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::writer::Writer;
use crate::ir::{Format, Hold, Padding, Sink, Style, Type};

/// An inlined template prints in half the time, and takes rustc ten times as long or more.
const MOST_INLINED: usize = 16;

impl Writer<'_> {
    /// Like [`print`], and inlines the first few templates that stand in a loop.
    pub fn template(&self, sink: Sink, writer: &Ident, body: TokenStream) -> TokenStream {
        let (runtime, inlined) = (self.unit.runtime(self.at), &self.unit.inlined_templates);
        let mut chosen = self::writer(&runtime, sink, self.unit.owns_output());
        if sink == Sink::Stdout && self.unit.owns_output() && self.repeats > 1 && inlined.get() < MOST_INLINED {
            inlined.set(inlined.get() + 1);
            chosen.begin = quote!(#runtime::__private::print::InlineStdout::begin());
        }
        chosen.around(writer, body)
    }
}

/// An expression that runs the statements `body`, which `put` into `writer`. For [`Sink::Text`] it is a `koru::Str`.
/// If `body` is left early, nothing is printed.
pub fn print(runtime: &TokenStream, sink: Sink, whole_program: bool, writer: &Ident, body: TokenStream) -> TokenStream {
    self::writer(runtime, sink, whole_program).around(writer, body)
}

/// What gathers one template: its type, an expression that makes one, and the method that ends it.
pub struct TemplateWriter {
    pub ty: TokenStream,
    pub begin: TokenStream,
    pub finish: TokenStream,
}

impl TemplateWriter {
    fn around(&self, writer: &Ident, body: TokenStream) -> TokenStream {
        let TemplateWriter { begin, finish, .. } = self;
        quote!({
            let #writer = &mut #begin;
            #body
            #writer.#finish()
        })
    }
}

pub fn writer(runtime: &TokenStream, sink: Sink, whole_program: bool) -> TemplateWriter {
    let (name, begin, finish) = match (sink, whole_program) {
        (Sink::Stdout, true) => (quote!(Stdout), quote!(begin), quote!(finish)),
        (Sink::Stderr, true) => (quote!(Streamed), quote!(bytes), quote!(write_to_stderr)),
        (Sink::Stdout, false) => (quote!(Streamed), quote!(text), quote!(print)),
        (Sink::Stderr, false) => (quote!(Streamed), quote!(text), quote!(eprint)),
        (Sink::Text(_), _) => (quote!(Gathered), quote!(text), quote!(to_str)),
    };
    let ty = quote!(#runtime::__private::print::#name);
    TemplateWriter { begin: quote!(#ty::#begin()), ty, finish }
}

/// A statement that adds `value` to `writer`. Only a scalar or a lent text is taken by value.
pub fn put(runtime: &TokenStream, writer: &Ident, value: TokenStream, ty: &Type, format: &Format) -> TokenStream {
    let pieces = quote!(#runtime::__private::print);
    let value = if ty.is_scalar() || *ty == Type::Text(Hold::Lent) { value } else { quote!(&(#value)) };
    let mut piece = match (format.style, format.digits) {
        (_, Some(digits)) => quote!(#pieces::Fixed(#value, #digits)),
        (Style::LowerHex, _) => quote!(#pieces::LowerHex(#value)),
        (Style::UpperHex, _) => quote!(#pieces::UpperHex(#value)),
        (Style::Binary, _) => quote!(#pieces::Binary(#value)),
        (Style::Byte, _) => quote!(#pieces::byte(#value)),
        (Style::Plain, _) if ty.is_opaque() => quote!(#pieces::Displayed(#value)),
        (Style::Debug, _) if ty.is_opaque() => quote!(#pieces::Debugged(#value)),
        (Style::Plain | Style::Debug, _) => value,
    };
    if let Some(Padding { fill, align, width }) = format.padding {
        let align = match align {
            Alignment::Left => quote!(Left),
            Alignment::Center => quote!(Center),
            Alignment::Right => quote!(Right),
        };
        piece =
            quote!(#pieces::Padded { piece: #piece, fill: #fill, align: #pieces::Alignment::#align, width: #width });
    }
    quote!(#writer.put(#piece);)
}
