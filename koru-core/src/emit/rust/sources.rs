//! Sources as Rust values. Fusion leaves only those that come from Rust, go to Rust, or hold Rust code.
//!
//! Such a source is a closure around its whole loop, written where the source is made so that it sees the same Rust
//! names. To run one is to give its `drive` a closure with the arm.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::Unit;
use super::exits::{Stops, TargetKind};
use super::types::Position;
use super::usage::Usage;
use super::writer::{Code, Writer};
use crate::ir::{Call, Expr, TorId, Type};
use crate::pipelines::{Reuse, lends_inputs};

impl Unit<'_> {
    /// A source inside another type, where it needs a name.
    pub(super) fn source_type(&self, item: &Type, position: Position<'_>, at: Span) -> TokenStream {
        if matches!(position, Position::Body) {
            return quote_spanned!(at=> _);
        }
        let (runtime, item) = (self.runtime(at), self.spell(item, position, at));
        let lifetime = position.lifetime().cloned().unwrap_or_else(|| syn::Lifetime::new("'_", at));
        quote_spanned!(at=> #runtime::BoxedSource<#lifetime, #item>)
    }

    /// The type of parameter `param` of `tor`, if it is a source.
    pub(super) fn source_parameter(&self, tor: TorId, param: usize, position: Position<'_>) -> Option<TokenStream> {
        let declared = &self.program[tor].contract.params[param];
        let Type::Source(item) = &declared.slot.ty else { return None };
        let at = self.span(declared.name.span);
        let (runtime, item) = (self.runtime(at), self.spell(item, position, at));
        let (reuse, outlives) =
            (self.reuse_bound(Reuse::of_parameter(&self.program[tor], param)), position.lifetime().into_iter());
        Some(quote_spanned!(at=> impl #runtime::IntoSource<Item = #item> #reuse #(+ #outlives)*))
    }

    /// The type of the result of `tor`, if it is a source.
    pub(super) fn source_result(&self, tor: TorId, position: Position<'_>) -> Option<TokenStream> {
        let entry = &self.program[tor];
        let Type::Source(item) = &entry.contract.ending.result.as_ref()?.ty else { return None };
        let (at, reuse) = (self.span(entry.name.span), Reuse::of_result(entry));
        if reuse == Reuse::Boxed || self.is_stub(tor) {
            return None;
        }
        let (runtime, item, reuse) = (self.runtime(at), self.spell(item, position, at), self.reuse_bound(reuse));
        // This token is of edition 2024 in any crate, so the type captures every lifetime in scope.
        Some(quote_spanned!(at=> impl #runtime::Source<Item = #item> #reuse))
    }

    fn reuse_bound(&self, reuse: Reuse) -> Option<TokenStream> {
        match reuse {
            Reuse::Once | Reuse::Boxed => None,
            Reuse::Cloned => Some(rust!(self, + ::core::clone::Clone)),
            Reuse::Copied => Some(rust!(self, + ::core::marker::Copy)),
        }
    }
}

impl Writer<'_> {
    pub fn source_of(&mut self, tor: TorId, arguments: &[Expr]) -> TokenStream {
        let (k, program) = (self.k(), self.program);
        let Some(flow) = program[tor].flow() else { return rust!(self, #k::any()) };
        let (lends, mut bound, mut values) = (lends_inputs(&program[tor]), Vec::new(), Vec::new());
        for (&param, argument) in flow.params.iter().zip(arguments) {
            let is_known_by_name =
                |local: crate::ir::LocalId| program[local].named && program[local].name == program[param].name;
            if lends
                && argument.root().is_some()
                && (!program[param].named || argument.as_local().is_some_and(is_known_by_name))
            {
                let place = self.place(argument);
                self.locals.insert(param, place);
            } else {
                values.push(self.value(argument));
                bound.push(param);
            }
        }
        let usage = std::mem::replace(&mut self.usage, Usage::of(program, &flow.steps));
        let outer = (
            std::mem::replace(&mut self.tor, tor),
            std::mem::take(&mut self.closures),
            std::mem::take(&mut self.is_entry),
        );
        let patterns: Vec<_> = bound.iter().map(|&param| self.declare(param)).collect();
        self.declared_in.extend(bound.into_iter().map(|param| (param, self.repeats + 1)));
        let body = self.flow(flow);
        (self.usage, (self.tor, self.closures, self.is_entry)) = (usage, outer);
        let inputs = (!values.is_empty()).then(|| rust!(self, let (#(#patterns,)*) = (#(#values,)*);));
        match lends {
            true => rust!(self, #k::seq::from_fn(#[inline(always)] |handler| { #inputs #body })),
            false => rust!(self, { #inputs #k::seq::from_fn(#[inline(always)] move |handler| #body) }),
        }
    }

    pub fn run_source(&mut self, source: &Expr, call: &Call) -> Code {
        let (k, runtime, source) = (self.k(), self.unit.runtime(self.at), self.value(source));
        let Some(Some(arm)) = call.pulses.first() else { return Code::default() };
        let payload = arm.payload.map_or(rust!(self, _), |payload| self.declare(payload));
        let (body, Stops { before, after, can_stop }) = self.in_closure(rust!(self, return #k::Break(())), |this| {
            this.repeated(|this| {
                this.declared_in.extend(arm.payload.map(|payload| (payload, this.repeats)));
                let name = this.fresh_label("arm");
                this.target(arm.label, TargetKind::Scope { value: name.clone(), branches: Vec::new() });
                let body = this.block(&arm.body);
                let name = this.left.contains(&(arm.label, None)).then(|| rust!(this, #name:));
                rust!(this, #name { #body }; #k::Continue(())).into()
            })
        });
        let run = rust!(self, #runtime::IntoSource::drive(#source, #[inline] |#payload| { #body }));
        if !can_stop {
            return rust!(self, let _ = #run;).into();
        }
        let abandoned = self.block(&call.abandoned);
        rust!(self, #before if #run.is_break() { #abandoned #after }).into()
    }
}
