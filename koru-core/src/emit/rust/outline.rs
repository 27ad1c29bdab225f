//! The Rust module of each tor that a block declares. It depends on contracts alone, so it can be emitted before
//! other blocks have been heard from.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;

use super::Unit;
use super::generics::{Generics, lent};
use super::types::{Position, is_cloned, is_copy};
use crate::emit::rust_ident;
use crate::ir::{Effect, Record, TorId, Type};
use crate::rust_code::attribute_named;

impl Unit<'_> {
    pub fn outline(&self) -> TokenStream {
        self.outline_with(&|_| TokenStream::new())
    }

    /// `more` gives further items for the module of each tor.
    pub fn outline_with(&self, more: &dyn Fn(TorId) -> TokenStream) -> TokenStream {
        let module = |&tor: &TorId| {
            let (name, visibility) = (self.rust_name(tor), &self.program[tor].rust.visibility);
            let docs = format!("The types of the tor `{}`.", self.program[tor].name);
            let (types, more) = (self.is_public(tor).then(|| self.api(tor)), more(tor));
            rust!(self, #[doc = #docs] #visibility mod #name { #types #more })
        };
        self.declared.iter().map(module).collect()
    }

    fn api(&self, tor: TorId) -> TokenStream {
        let contract = &self.program[tor].contract;
        let mut items = TokenStream::new();
        let resumed =
            contract.effects.iter().flat_map(|effect| effect.pulse.ty().into_iter().chain(effect.resume.types()));
        let mut types =
            resumed.chain(contract.ending.types()).chain(contract.params.iter().map(|param| &param.slot.ty));
        if types.any(Type::has_host) || !self.derives(tor).is_empty() {
            items.extend(rust!(self, use super::*;));
        }
        if crate::check::moves_obligations(contract) {
            // Another block finds here the tor that discharges what this one issues.
            items.extend(rust!(
                self,
                #[doc(hidden)]
                pub mod __beside {
                    #[allow(unused_imports)]
                    pub use super::super::*;
                }
            ));
        }
        items.extend(contract.records.iter().map(|(name, record)| self.api_record(tor, name, record)));
        let endings = [None].into_iter().chain((0..contract.effects.len()).map(Some));
        items.extend(
            endings
                .filter(|&effect| !self.ending(tor, effect).branches.is_empty())
                .map(|effect| self.api_enum(tor, effect)),
        );
        if !contract.effects.is_empty() {
            items.extend([self.handler(tor), self.wire_types(tor)]);
        }
        if !contract.effects.is_empty() || super::defaults::rust_defaults(&self.program[tor]).next().is_some() {
            items.extend(rust!(
                self,
                #[doc(hidden)]
                pub enum __Tor {}
            ));
        }
        items.extend(self.outside_aliases());
        items
    }

    /// The declaration, the arguments and the `where` clause of the generics of a type that holds `types`.
    fn api_generics(&self, tor: TorId, types: &[&Type], lends: bool) -> [TokenStream; 3] {
        let generics = Generics::of(&self.program[tor].rust).mentioned(types.iter().copied()).lending(lends);
        [generics.declared(), generics.arguments(), generics.clause()].map(|tokens| self.seen_from_module(tor, tokens))
    }

    /// What the user derives, by the last word of each path.
    fn derives(&self, tor: TorId) -> BTreeMap<String, syn::Path> {
        let lists =
            self.program[tor].rust.attributes.iter().filter_map(|attribute| attribute_named(attribute, "derive"));
        let paths =
            lists.flat_map(|list| Punctuated::<syn::Path, syn::Token![,]>::parse_terminated.parse2(list)).flatten();
        paths.filter_map(|path| Some((path.segments.last()?.ident.to_string(), path))).collect()
    }

    fn derived(&self, tor: TorId, paths: BTreeMap<String, syn::Path>) -> TokenStream {
        let paths: Vec<_> =
            paths.into_values().map(|path| self.seen_from_module(tor, path.into_token_stream())).collect();
        if paths.is_empty() { TokenStream::new() } else { rust!(self, #[derive(#(#paths),*)]) }
    }

    fn api_record(&self, tor: TorId, name: &str, record: &std::rc::Rc<Record>) -> TokenStream {
        let (ty, lifetime, ident) = (Type::Record(record.clone()), lent(), rust_ident(name, self.at));
        let position = Position::Module(tor, Some(&lifetime));
        let [generics, arguments, clause] = self.api_generics(tor, &[&ty], ty.borrows());
        let docs = format!("The record `{ty}`.");
        if self.homes.find(record).is_none_or(|(home, own)| *home != tor || **own != *name) {
            let defined = self.spell(&ty, position, self.at);
            return rust!(self, #[doc = #docs] pub type #ident #arguments = #defined;);
        }
        let fields = record.fields.iter().map(|field| {
            let (name, ty) = (self.quiet(&field.name), self.spell(&field.ty, position, self.at));
            let docs = self.documented(&field.docs, format!("The field `{}`.", field.name));
            rust!(self, #docs pub #name: #ty)
        });
        let (mut derives, mut copying, k) = (self.derives(tor), TokenStream::new(), self.support(self.at));
        if is_copy(&ty) {
            // A derive would ask each type parameter to be `Copy`.
            derives.retain(|name, _| name != "Clone" && name != "Copy");
            copying = rust!(self,
                #[automatically_derived] impl #generics #k::Clone for #ident #arguments #clause { #[inline] fn clone(&self) -> Self { *self } }
                impl #generics #k::Copy for #ident #arguments #clause {}
            );
        } else if is_cloned(&ty) {
            derives.entry("Clone".into()).or_insert_with(|| syn::parse_quote!(::core::clone::Clone));
        }
        let (derived, layout) = (self.derived(tor, derives), self.layout());
        rust!(self, #[doc = #docs] #derived #layout pub struct #ident #generics #clause { #(#fields),* } #copying)
    }

    fn api_enum(&self, tor: TorId, effect: Option<usize>) -> TokenStream {
        let (ending, lifetime, entry) = (self.ending(tor, effect), lent(), &self.program[tor]);
        let payloads: Vec<_> = ending.types().collect();
        let [generics, _, clause] = self.api_generics(tor, &payloads, payloads.iter().any(|ty| ty.borrows()));
        let variants = ending.branches.iter().enumerate().map(|(number, branch)| {
            let payload = branch.ty().map(|ty| self.spell(ty, Position::Module(tor, Some(&lifetime)), self.at));
            let (name, payload) = (
                rust_ident(&ending.title(number), self.span(branch.name.span)),
                payload.map(|payload| rust!(self, (#payload))),
            );
            let docs = self.documented(&branch.attributes, format!("The branch `{}`.", branch.name));
            rust!(self, #docs #name #payload)
        });
        let docs = match effect {
            Some(effect) => format!("An answer to the effect `{}`.", entry.contract.effects[effect].pulse.name),
            None => format!("How `{}` ended.", entry.name),
        };
        let is_open =
            |attribute: &&TokenStream| effect.is_none() && attribute_named(attribute, "non_exhaustive").is_some();
        let (open, derived) = (entry.rust.attributes.iter().filter(is_open), self.derived(tor, self.derives(tor)));
        let name = rust_ident(&self.ending_name(tor, effect), self.at);
        rust!(self, #[doc = #docs] #[must_use] #derived #(#open)* pub enum #name #generics #clause { #(#variants),* })
    }

    /// The generics of the `Handler` of `tor`.
    pub(super) fn handler_generics(&self, tor: TorId) -> Generics {
        let effects = self.program[tor].contract.effects.iter();
        let types: Vec<_> =
            effects.flat_map(|effect| effect.pulse.ty().into_iter().chain(effect.resume.types())).collect();
        Generics::of(&self.program[tor].rust).mentioned(types)
    }

    fn handler(&self, tor: TorId) -> TokenStream {
        let (entry, k, generics) = (&self.program[tor], self.support(self.at), self.handler_generics(tor));
        let [generics, clause] =
            [generics.declared(), generics.clause()].map(|tokens| self.seen_from_module(tor, tokens));
        let effects = entry.contract.effects.iter().enumerate();
        let methods = effects.clone().map(|(number, effect)| {
            let docs = self.documented(&effect.pulse.attributes, format!("The effect `{}`.", effect.pulse.name));
            let (signature, owed) = (
                self.method(tor, number),
                format!("the handler of `{}` has no method for `{}`", entry.name, effect.pulse.name),
            );
            match effect {
                Effect { .. } if !effect.is_optional() => rust!(self, #docs #signature;),
                Effect { resume, .. } if resume.is_void() => rust!(self, #docs #signature {}),
                Effect { .. } => rust!(self, #docs #signature { #k::trap(#owed) }),
            }
        });
        let never = self.takes_host(tor).then(|| {
            let methods = effects.map(|(number, _)| self.method(tor, number));
            rust!(self, impl Handler for #k::Never { #(#methods { match *self {} })* })
        });
        let docs = format!("Answers the effects of `{}` from plain Rust.", entry.name);
        rust!(self,
            #[doc = #docs]
            pub trait Handler #generics #clause {
                #(#methods)*
                #[doc(hidden)]
                #[inline]
                fn __koru_has(&self, _: &str) -> bool { true }
            }
            #never
        )
    }

    fn method(&self, tor: TorId, number: usize) -> TokenStream {
        let effect = &self.program[tor].contract.effects[number];
        let (lends, lifetime) = self.fire_lifetime(std::slice::from_ref(effect));
        let is_named = !lends || effect.resume.types().any(Type::borrows);
        let position = Position::Module(tor, is_named.then_some(&lifetime));
        let payload =
            effect.pulse.ty().map(|ty| self.spell(ty, position, self.at)).map(|ty| rust!(self, , payload: #ty));
        let resume = (!effect.resume.is_void()).then(|| self.ending_type(tor, Some(number), position, self.at));
        let (name, resume) = (self.quiet(&effect.pulse.name), resume.map(|ty| rust!(self, -> #ty)));
        let generics = (lends && is_named).then(|| rust!(self, <#lifetime>));
        let asynchrony = self.program[tor].rust.is_async.then(|| rust!(self, async));
        rust!(self, #asynchrony fn #name #generics(&mut self #payload) #resume)
    }

    /// `attributes`, with `otherwise` as their docs if they have none.
    fn documented(&self, attributes: &TokenStream, otherwise: String) -> TokenStream {
        if crate::rust_code::has_ident(attributes, |word| word == "doc") {
            return attributes.clone();
        }
        rust!(self, #[doc = #otherwise] #attributes)
    }
}
