//! Sources as Rust values.

use proc_macro2::{Span, TokenStream};

use super::Unit;
use super::types::Position;
use super::writer::{Code, Writer};
use crate::ir::{Call, Expr, TorId, Type};

fn missing() -> TokenStream {
    quote::quote!(::core::compile_error!("a source cannot be a Rust value"))
}

impl Unit<'_> {
    pub(super) fn source_type(&self, _item: &Type, _position: Position<'_>, _at: Span) -> TokenStream {
        missing()
    }
}

impl Writer<'_> {
    pub fn source_of(&mut self, _tor: TorId, _arguments: &[Expr]) -> TokenStream {
        missing()
    }

    pub fn into_source(&mut self, _value: &Expr, _item: &Type) -> TokenStream {
        missing()
    }

    pub fn run_source(&mut self, _source: &Expr, _call: &Call) -> Code {
        missing().into()
    }
}
