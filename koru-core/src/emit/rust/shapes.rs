//! The types that are not part of an API. Each takes one parameter for each payload or field, so it names nothing
//! outside itself and can be defined anywhere.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::Unit;
use super::generics::angled;
use crate::emit::rust_ident;
use crate::environment::Backend;
use crate::ir::{Record, TorId};

#[derive(Default)]
pub struct Shapes {
    modules: HashMap<TorId, String>,
    records: HashMap<Vec<std::rc::Rc<str>>, String>,
    items: TokenStream,
}

impl Unit<'_> {
    pub(super) fn private_types(&self) -> TokenStream {
        std::mem::take(&mut self.shapes.borrow_mut().items)
    }

    /// The name of the module with the types of `tor`.
    pub(super) fn private_module(&self, tor: TorId) -> String {
        if let Some(known) = self.shapes.borrow().modules.get(&tor) {
            return known.clone();
        }
        let (name, contract) =
            (self.private_name(&format!("{}_types", self.program[tor].name.key)), &self.program[tor].contract);
        let own = contract.records.iter().filter(|(_, record)| record.home.as_ref().is_some_and(|home| home.0 == tor));
        let mut items: TokenStream = own.map(|(name, record)| self.generic_struct(name, record, true)).collect();
        for effect in [None].into_iter().chain((0..contract.effects.len()).map(Some)) {
            let branches = &self.ending(tor, effect).branches;
            if !branches.is_empty() {
                let variants = branches
                    .iter()
                    .enumerate()
                    .map(|(at, branch)| (self.ending(tor, effect).title(at), branch.payload.is_some()));
                items.extend(self.generic_enum(&self.ending_name(tor, effect), variants, TokenStream::new()));
            }
        }
        items.extend(self.wire_types(tor));
        let (ident, shapes) = (Ident::new(&name, self.at), &mut *self.shapes.borrow_mut());
        shapes.items.extend(rust!(self, mod #ident { #items }));
        shapes.modules.insert(tor, name.clone());
        name
    }

    /// The name of the struct of a record that no contract names.
    pub(super) fn private_record(&self, record: &Record) -> String {
        let Shapes { records, items, .. } = &mut *self.shapes.borrow_mut();
        let name =
            records.entry(record.fields.iter().map(|field| field.name.key.clone()).collect()).or_insert_with(|| {
                let name = self.private_name("Record");
                items.extend(self.generic_struct(&name, record, false));
                name
            });
        name.clone()
    }

    fn generic_struct(&self, name: &str, record: &Record, in_module: bool) -> TokenStream {
        let params: Vec<_> = (0..record.fields.len()).map(|at| self.type_parameter(at)).collect();
        let fields = record.fields.iter().map(|field| self.quiet(&field.name));
        let (name, generics) = (rust_ident(name, self.at), angled(params.iter().cloned()));
        let (visibility, layout) = (in_module.then(|| rust!(self, pub(super))), self.layout());
        // Rust code may print or compare it.
        let more = (!self.whole_program).then(|| rust!(self, Debug, PartialEq));
        rust!(self, #[derive(Clone, Copy, #more)] #layout #visibility struct #name #generics { #(#visibility #fields: #params),* })
    }

    /// Records that cross to Zig have C's layout.
    pub(super) fn layout(&self) -> Option<TokenStream> {
        (self.compilation.backend == Backend::Zig).then(|| rust!(self, #[repr(C)]))
    }

    /// Each variant comes with whether it has a payload.
    pub(super) fn generic_enum(
        &self,
        name: &str,
        variants: impl Iterator<Item = (String, bool)>,
        more: TokenStream,
    ) -> TokenStream {
        let mut params = Vec::new();
        let variant = |(name, has_payload): (String, bool)| {
            let (name, param) = (rust_ident(&name, self.at), self.type_parameter(params.len()));
            params.extend(has_payload.then(|| param.clone()));
            if has_payload { rust!(self, #name(#param),) } else { rust!(self, #name,) }
        };
        let variants: TokenStream = variants.map(variant).collect();
        let (name, generics) = (rust_ident(name, self.at), angled(params));
        rust!(self, pub enum #name #generics { #variants #more })
    }

    fn type_parameter(&self, number: usize) -> TokenStream {
        format_ident!("T{number}", span = self.at).into_token_stream()
    }
}
