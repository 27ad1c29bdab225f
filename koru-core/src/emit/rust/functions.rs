//! The functions of one tor: the one with its body, and the doors that lead to it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::Unit;
use super::generics::{Generics, lent};
use super::types::{Position, is_unit};
use super::writer::Writer;
use crate::ir::{self, Body, Linkage, Param, TorId, Type};
use crate::rust_code::{attribute_named, fill_lifetimes};

/// Which function of a tor with effects a call enters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Door {
    /// It takes the arms by value.
    Front,
    /// Of a recursive tor: it takes a reference to the arms, so that passing them on makes no new instance.
    Inner,
    /// Of a recursive or crowded tor: it hides the type of the arms behind `dyn`.
    Erasing,
}

/// What the functions of one tor have in common.
struct Signature {
    generics: Generics,
    names: Vec<Ident>,
    types: Vec<TokenStream>,
    ending: TokenStream,
}

impl Unit<'_> {
    pub(in crate::emit) fn callee(&self, tor: TorId, door: Door, at: proc_macro2::Span) -> TokenStream {
        let has_effects = !self.program[tor].contract.effects.is_empty();
        let path = match &self.program[tor].linkage {
            Linkage::Foreign(Some(path)) => path.clone(),
            Linkage::Exported if door == Door::Front => self.rust_name(tor).into_token_stream(),
            _ => {
                let suffix = ["", "__inner", "__erasing"][door as usize];
                return format_ident!("{}{suffix}", self.function_name(tor), span = at).into_token_stream();
            }
        };
        if has_effects { quote::quote_spanned!(at=> #path::__Tor::run) } else { path }
    }

    pub(super) fn function(&self, tor: TorId) -> TokenStream {
        let (entry, mut writer) = (&self.program[tor], Writer::new(self, tor));
        let is_exported = matches!(entry.linkage, Linkage::Exported);
        let signature = self.signature(tor, writer.parameter_names());
        let patterns = writer.parameter_patterns(&signature.names);
        let body = self.bridged(tor, &signature.names).unwrap_or_else(|| writer.body());
        let (facing, working) = self.attributes(tor);
        let (k, lints, name) = (self.support(self.at), self.lints(), self.callee(tor, Door::Front, self.at));
        let Signature { names, ending, .. } = &signature;
        if entry.contract.effects.is_empty() {
            let head = self.head(tor, &signature, &name, &patterns, TokenStream::new(), ending);
            let facing = is_exported.then(|| self.facing(tor, facing));
            return rust!(self, #working #lints #facing #head #body);
        }
        let (bound, ending) = (self.arms_bound(tor, self.at), rust!(self, #k::Resumed<#ending>));
        let count = entry.contract.effects.len();
        let (present, present_param) = match self.has_presence(tor) {
            true => (rust!(self, present,), rust!(self, present: [bool; #count],)),
            false => Default::default(),
        };
        let arms = |hosted: bool| {
            let host = hosted.then(|| self.handler_type(tor)).map(|ty| rust!(self, mut host: #k::Option<&mut #ty>,));
            rust!(self, #present_param #host mut handler: impl #bound)
        };
        let (by_value, own) = (arms(self.takes_host(tor)), if is_exported { rust!(self, run) } else { name });
        let mut items = TokenStream::new();
        if self.has_hosted_copy(tor) {
            let (mut writer, module) = (Writer::new(self, tor), self.rust_name(tor));
            writer.parameter_names();
            writer.is_hosted = true;
            let (head, body) =
                (self.head(tor, &signature, &rust!(self, hosted), &patterns, arms(true), &ending), writer.body());
            items.extend(rust!(self, impl #module::__Tor { #working #lints #head #body }));
        }
        let front = if self.graph.is_recursive(tor) || self.graph.is_crowded(self.program, tor) {
            let [inner, erasing] = [Door::Inner, Door::Erasing].map(|door| self.callee(tor, door, self.at));
            let plain: Vec<_> = names.iter().map(ToTokens::to_token_stream).collect();
            let by_reference = rust!(self, #present_param handler: &mut (impl #bound + ?#k::Sized));
            let inner_head = self.head(tor, &signature, &inner, &patterns, by_reference, &ending);
            let [erasing, front] =
                [erasing, own].map(|name| self.head(tor, &signature, &name, &plain, by_value.clone(), &ending));
            let state = self.takes_state(tor).then(|| rust!(self, state,));
            let call = |arms: TokenStream| rust!(self, { #inner(#state #(#names,)* #present #arms) });
            let (erased, direct) =
                (call(rust!(self, &mut handler as &mut dyn #bound)), call(rust!(self, &mut handler)));
            items.extend(rust!(self, #working #lints #inner_head #body #[inline] #erasing #erased));
            (rust!(self, #[inline]), rust!(self, #front #direct))
        } else {
            let head = self.head(tor, &signature, &own, &patterns, by_value, &ending);
            (rust!(self, #working #lints), rust!(self, #head #body))
        };
        let (attributes, front) = front;
        items.extend(if is_exported {
            let (module, visibility) = (self.rust_name(tor), &entry.rust.visibility);
            let (facing, adapter) = (self.facing(tor, facing), self.adapter(tor, &signature));
            rust!(self, impl #module::__Tor { #attributes #[doc(hidden)] #visibility #front } #[inline] #lints #facing #adapter)
        } else {
            rust!(self, #attributes #front)
        });
        items
    }

    /// An async tor of an API awaits a `Handler` itself, since no closure can.
    pub(super) fn takes_host(&self, tor: TorId) -> bool {
        let entry = &self.program[tor];
        entry.rust.is_async
            && matches!(entry.linkage, Linkage::Exported | Linkage::Foreign(Some(_)))
            && !self.has_generic_handler(tor)
    }

    /// rustc cannot prove `Send` of a future that may await a method of a trait with lifetimes among its arguments
    /// (rust-lang/rust#100013). So that Koru's own calls never meet that, such a `Handler` gets a copy of the body.
    fn has_hosted_copy(&self, tor: TorId) -> bool {
        let entry = &self.program[tor];
        entry.rust.is_async && matches!(entry.linkage, Linkage::Exported) && self.has_generic_handler(tor)
    }

    fn has_generic_handler(&self, tor: TorId) -> bool {
        !self.handler_generics(tor).params.is_empty()
    }

    fn handler_type(&self, tor: TorId) -> TokenStream {
        let k = self.support(self.at);
        let (module, arguments) = (self.module(tor, self.at), self.handler_generics(tor).arguments());
        rust!(self, (impl #module::Handler #arguments + ?#k::Sized))
    }

    fn signature(&self, tor: TorId, names: Vec<Ident>) -> Signature {
        let (contract, generics) = (&self.program[tor].contract, Generics::of(&self.program[tor].rust));
        let gives_loan = contract.ending.types().any(Type::borrows);
        let lends = gives_loan && contract.params.iter().any(|param| param.slot.ty.borrows());
        let lifetime = match generics.lifetimes().next() {
            _ if lends => lent(),
            Some(named) => named.clone(),
            None => syn::Lifetime::new("'static", self.at),
        };
        let param_type = |(at, param): (usize, &Param)| {
            let filled = match &param.slot.ty {
                Type::Host(host) if lends => fill_lifetimes(&host.tokens, &lifetime, true),
                _ => None,
            };
            let position = Position::Signature(lends.then_some(&lifetime));
            let filled = filled.or_else(|| self.source_parameter(tor, at, position));
            let ty = filled.unwrap_or_else(|| self.spell(&param.slot.ty, position, self.span(param.name.span)));
            let shared = self.borrows_param(tor, at).then(|| rust!(self, &));
            if param.in_place { rust!(self, &mut #ty) } else { rust!(self, #shared #ty) }
        };
        let position = Position::Signature(Some(&lifetime));
        let ending = self
            .source_result(tor, position)
            .unwrap_or_else(|| self.ending_type(tor, None, position, self.span(self.program[tor].name.span)));
        Signature {
            names,
            types: contract.params.iter().enumerate().map(param_type).collect(),
            ending,
            generics: generics.lending(lends),
        }
    }

    fn head(
        &self,
        tor: TorId,
        Signature { generics, types, .. }: &Signature,
        name: &TokenStream,
        patterns: &[TokenStream],
        last: TokenStream,
        ending: &TokenStream,
    ) -> TokenStream {
        let asynchrony = self.program[tor].rust.is_async.then(|| rust!(self, async));
        let state = self.takes_state(tor).then(|| self.state_type()).map(|state| rust!(self, state: &mut #state,));
        let (declared, clause) = (generics.declared(), generics.clause());
        let ending = (!is_unit(ending)).then(|| rust!(self, -> #ending));
        rust!(self, #asynchrony fn #name #declared(#state #(#patterns: #types,)* #last) #ending #clause)
    }

    /// The user's attributes: those that speak to callers, and those that act on the body.
    fn attributes(&self, tor: TorId) -> (TokenStream, TokenStream) {
        let entry = &self.program[tor];
        let (mut facing, mut working, mut inline) = (TokenStream::new(), TokenStream::new(), false);
        for attribute in &entry.rust.attributes {
            let is = |names: &[&str]| names.iter().any(|name| attribute_named(attribute, name).is_some());
            inline |= is(&["inline", "cold"]);
            if is(&["doc", "deprecated", "must_use", "unsafe", "no_mangle", "export_name"]) {
                facing.extend(attribute.clone());
            } else if !is(&["derive", "non_exhaustive"]) {
                working.extend(attribute.clone());
            }
        }
        let is_small = entry.flow().is_none_or(|flow| ir::size(&flow.steps) <= 200);
        if !inline
            && (is_small || !entry.contract.effects.is_empty())
            && !crate::rust_code::has_ident(&facing, |word| word == "no_mangle")
        {
            working.extend(rust!(self, #[inline]));
        }
        (facing, working)
    }

    /// What stands before the function that Rust calls: the user's docs, the contract and the visibility.
    fn facing(&self, tor: TorId, attributes: TokenStream) -> TokenStream {
        let entry = &self.program[tor];
        let (contract, visibility) = (format!("\n```text\n{}```", entry.declaration()), &entry.rust.visibility);
        rust!(self, #attributes #[doc = #contract] #visibility)
    }

    /// The function that takes a `Handler`.
    fn adapter(&self, tor: TorId, signature: &Signature) -> TokenStream {
        let (entry, k, module) = (&self.program[tor], self.support(self.at), self.rust_name(tor));
        let names = &signature.names;
        let handler =
            Ident::new(if names.iter().any(|name| name == "handler") { "_handler" } else { "handler" }, self.at);
        let (plain, ty): (Vec<_>, _) = (names.iter().map(ToTokens::to_token_stream).collect(), self.handler_type(tor));
        let head = self.head(
            tor,
            signature,
            &module.to_token_stream(),
            &plain,
            rust!(self, #handler: &mut #ty),
            &signature.ending,
        );
        let present = entry.contract.effects.iter().map(|effect| {
            let name = self.quiet(&effect.pulse.name).to_string().replace("r#", "");
            if effect.is_optional() {
                rust!(self, #module::Handler::__koru_has(&*#handler, #name))
            } else {
                rust!(self, true)
            }
        });
        let present = self.has_presence(tor).then(|| rust!(self, [#(#present),*],));
        let (state, unused) =
            if self.takes_state(tor) { (rust!(self, state,), rust!(self, _,)) } else { Default::default() };
        let (arms, awaited) = if entry.rust.is_async {
            (rust!(self, #k::Some(#handler), |#unused _| #k::unreachable()), rust!(self, .await))
        } else {
            let arms = self.handled(tor, &handler.to_token_stream());
            (rust!(self, #[inline(always)] |#unused __pulse| #k::Continue(match __pulse { #arms })), TokenStream::new())
        };
        let run = if self.has_hosted_copy(tor) { rust!(self, hosted) } else { rust!(self, run) };
        rust!(self, #head { #k::finished(#module::__Tor::#run(#state #(#names,)* #present #arms) #awaited) })
    }

    /// Match arms that give each pulse to a method of `handler`.
    fn handled(&self, tor: TorId, handler: &TokenStream) -> TokenStream {
        let arm = |number: usize| {
            let payload =
                self.program[tor].contract.effects[number].pulse.payload.as_ref().map(|_| rust!(self, __payload));
            let (call, pulse) =
                (self.method_call(tor, number, handler, &payload), self.pulse(tor, number, payload, self.at));
            let reply = self.reply(tor, Some((number, rust!(self, __reply))), self.at);
            let reply = (!is_unit(&reply)).then_some(reply);
            rust!(self, #pulse => { let __reply = #call; #reply })
        };
        (0..self.program[tor].contract.effects.len()).map(arm).collect()
    }

    pub(super) fn method_call(
        &self,
        tor: TorId,
        effect: usize,
        handler: &TokenStream,
        payload: &Option<TokenStream>,
    ) -> TokenStream {
        let (module, method) =
            (self.module(tor, self.at), self.quiet(&self.program[tor].contract.effects[effect].pulse.name));
        rust!(self, #module::Handler::#method(&mut *#handler, #payload))
    }
}

impl Writer<'_> {
    /// The block of this tor's function.
    fn body(&mut self) -> TokenStream {
        let k = self.k();
        match &self.program[self.tor].body {
            _ if self.unit.is_stub(self.tor) => self.unit.tainted(rust!(self, { #k::any() })),
            Body::Flow(flow) => self.unit.tainted(self.flow(flow)),
            Body::Proc(proc) => self.proc(proc),
            Body::Missing => {
                let message = format!("`{}` has no implementation", self.program[self.tor].name);
                rust!(self, { #k::trap(#message) })
            }
        }
    }
}
