//! The defaults that hold Rust, as functions that other blocks call.

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;

use super::Unit;
use super::generics::Generics;
use super::types::Position;
use super::writer::Writer;
use crate::ir::{Expr, Tor, TorId};

/// The name, on the tor's `__Tor`, of the function that gives the default of this parameter.
pub fn default_function(param: usize) -> Ident {
    format_ident!("default_{param}", span = Span::mixed_site())
}

pub fn rust_defaults(tor: &Tor) -> impl Iterator<Item = (usize, &Expr)> {
    let defaults = tor.contract.params.iter().enumerate().filter_map(|(at, param)| Some((at, param.default.as_ref()?)));
    defaults.filter(|(_, default)| default.has_host())
}

impl Unit<'_> {
    pub(super) fn default_functions(&self, tor: TorId) -> TokenStream {
        let (entry, module, lifetime) =
            (&self.program[tor], self.rust_name(tor), syn::Lifetime::new("'static", self.at));
        let function = |(at, default): (usize, &Expr)| {
            let (ty, visibility) = (&entry.contract.params[at].slot.ty, &entry.rust.visibility);
            let generics = Generics::of(&entry.rust).mentioned([ty]);
            let (name, declared, clause) = (default_function(at), generics.declared(), generics.clause());
            let (ty, value) = (
                self.spell(ty, Position::Signature(Some(&lifetime)), self.at),
                Writer::new(self, tor).coerced(default),
            );
            rust!(self, impl #module::__Tor { #[doc(hidden)] #[inline] #visibility fn #name #declared() -> #ty #clause { #value } })
        };
        rust_defaults(entry).map(function).collect()
    }
}
