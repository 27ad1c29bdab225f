//! Blocks that run on the widest vector unit, as closures.
//!
//! A closure reaches what it captures through pointers, which the back end must assume to overlap. So a small value is
//! copied on the way in and out, on both sides of the call, and a large one is borrowed once at the top.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::exits::Stops;
use super::types::is_copy;
use super::usage::Usage;
use super::writer::{Code, Writer};
use crate::ir::{self, Case, Expr, ExprKind, Op, Step, StepKind, Type};

/// The statements around a call, or around a closure's body.
#[derive(Default)]
struct Copies {
    taken: TokenStream,
    given: TokenStream,
}

impl Writer<'_> {
    pub fn dispatch(&mut self, body: &[Step]) -> Code {
        let (k, names) = (self.k(), (self.locals.clone(), self.globals.clone()));
        let (mut outside, mut inside) = (Copies::default(), Copies::default());
        for (root, is_written) in self.captured(body) {
            let place = self.place(&root);
            let own = if is_copy(&root.ty) && !root.ty.any(&|ty| matches!(ty, Type::Array(_, 17..))) {
                let passed = self.copy(&place, is_written, &mut outside);
                self.copy(&passed, is_written, &mut inside)
            } else {
                let (name, mutability) = (self.fresh("own"), is_written.then(|| rust!(self, mut)));
                inside.taken.extend(rust!(self, let #name = &#mutability #place;));
                rust!(self, (*#name))
            };
            match root.kind {
                ExprKind::Global(global) => self.globals.insert(global, own),
                _ => root.as_local().and_then(|local| self.locals.insert(local, own)),
            };
        }
        let (name, end) = (self.fresh_label("dispatch"), self.fresh("end"));
        let (code, Stops { before, after, can_stop }) =
            self.in_closure(rust!(self, break #name #k::Break(#k::Stop)), |this| {
                let code = this.repeated(|this| this.block(body));
                (this.locals, this.globals) = names;
                code
            });
        let (Copies { taken, given }, Copies { taken: lent, given: returned }) = (inside, outside);
        if !can_stop {
            return rust!(self, #lent #k::dispatch(#[inline(always)] || { #taken { #code } #given }); #returned).into();
        }
        let work = rust!(self, { #taken let #end = #name: { #code #k::Continue(()) }; #given #end });
        let otherwise = code.diverges.then(|| rust!(self, else { #k::unreachable() }));
        let tokens = rust!(self,
            #before #lent let #end = #k::dispatch(#[inline(always)] || #work); #returned
            if let #k::Break(_) = #end { #after } #otherwise;
        );
        Code { tokens, diverges: code.diverges }
    }

    /// A body that only a vectorizing build runs is hidden from every other, which then need not check it.
    pub fn case_body(&mut self, case: &Case) -> Code {
        if !needs_vectors(&case.condition) {
            return self.block(&case.body);
        }
        let (k, body) = (self.k(), self.repeated(|this| this.block(&case.body)));
        let stand_in = body.diverges.then(|| rust!(self, #[cfg(debug_assertions)] #k::unreachable();));
        Code { tokens: rust!(self, #[cfg(not(debug_assertions))] { #body }; #stand_in), ..body }
    }

    /// The locals and globals from outside `body` that only Koru names, and whether `body` writes each.
    fn captured(&self, body: &[Step]) -> Vec<(Expr, bool)> {
        let (usage, span) = (Usage::of(self.program, body), body.first().map(|step| step.span).unwrap_or_default());
        let (mut globals, mut written) = (BTreeSet::new(), BTreeSet::new());
        let global = |expr: &Expr| if let ExprKind::Global(global) = expr.kind { Some(global) } else { None };
        ir::each_written(self.program, body, &mut |root| written.extend(global(root)));
        if !ir::any_step(body, |step| matches!(step.kind, StepKind::Call(_))) {
            ir::each_expr(body, &mut |expr| globals.extend(global(expr)));
        }
        let is_outer = |local: &_| self.locals.contains_key(local) && !self.program[*local].named;
        let locals: BTreeSet<_> = usage.reads.keys().copied().filter(is_outer).collect();
        let locals = locals.into_iter().map(|local| (self.program.read(local, span), usage.written.contains(&local)));
        let read = |id| Expr { kind: ExprKind::Global(id), ty: self.program[id].ty.clone(), span };
        let globals = globals.into_iter().map(|id| (read(id), written.contains(&id)));
        locals.chain(globals).filter(|(root, _)| !root.ty.has_host()).collect()
    }

    fn copy(&mut self, place: &TokenStream, is_written: bool, copies: &mut Copies) -> TokenStream {
        let (name, mutability) = (self.fresh("own"), is_written.then(|| rust!(self, mut)));
        copies.taken.extend(rust!(self, let #mutability #name = #place;));
        copies.given.extend(is_written.then(|| rust!(self, #place = #name;)));
        name.into_token_stream()
    }
}

fn needs_vectors(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Op(Op::And, operands) => needs_vectors(&operands[0]),
        kind => matches!(kind, ExprKind::Op(Op::Vectorizes, _)),
    }
}
