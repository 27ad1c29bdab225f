//! The struct that holds a unit's globals.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Unit;
use super::types::Position;
use super::unit::word;
use super::writer::Writer;
use crate::ir::{ExprKind, Global, GlobalId, Op, TorId, Type, Value};

impl Unit<'_> {
    pub(in crate::emit) fn state_type(&self) -> Ident {
        self.program.state.as_ref().map_or(Ident::new("__State", self.at), |(name, _)| self.quiet(name))
    }

    pub(super) fn global_field(&self, global: GlobalId) -> Ident {
        format_ident!("{}_{}", word(&self.program[global].name.key), global.0, span = self.at)
    }

    pub(super) fn state(&self) -> TokenStream {
        if self.program.globals.is_empty() && self.program.state.is_none() {
            return TokenStream::new();
        }
        let (name, k, lifetime) = (self.state_type(), self.support(self.at), syn::Lifetime::new("'static", self.at));
        let visibility = self.program.state.as_ref().map(|(_, visibility)| visibility);
        let fields: Vec<_> = (0..self.program.globals.len() as u32).map(|id| self.global_field(GlobalId(id))).collect();
        let types = self.program.globals.iter().map(|global| {
            let ty = self.spell(&global.ty, Position::Signature(Some(&lifetime)), self.at);
            if matches!(global.ty, Type::Array(..)) { rust!(self, #k::stores::Column<#ty>) } else { ty }
        });
        let values = self
            .program
            .globals
            .iter()
            .zip(0..)
            .map(|(global, lane)| Writer::new(self, TorId(0)).initial(global, lane));
        let in_rust = || (rust!(self, #(#fields: #types),*), rust!(self, #(#fields: #values),*));
        let (fields, values) = self.bridged_state().unwrap_or_else(in_rust);
        rust!(self,
            /// The stores and grids of one Koru block.
            #visibility struct #name { #fields }

            impl #name {
                /// Each store and grid as it is declared.
                #[must_use]
                pub fn new() -> Self { Self { #values } }
            }

            impl #k::Default for #name {
                fn default() -> Self { Self::new() }
            }
        )
    }
}

impl Writer<'_> {
    /// An array starts as copies of one element, on the heap.
    fn initial(&mut self, global: &Global, lane: usize) -> TokenStream {
        let (k, initial) = (self.k(), &global.initial);
        let repeated = match (&initial.kind, &global.ty) {
            (ExprKind::Op(Op::Repeat, operands), _) => self.value(&operands[0]),
            (ExprKind::Const(Value::List(items)), Type::Array(element, _)) => self.constant(&items[0], element),
            _ => return self.value(initial),
        };
        rust!(self, #k::stores::Column::new(#repeated, #lane))
    }
}
