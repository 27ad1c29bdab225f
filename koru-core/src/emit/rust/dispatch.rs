//! Blocks that run on the widest vector unit, as closures.
//!
//! A closure reaches what it captures through pointers, which the back end must assume to overlap. So a small value is
//! an argument, and a result if it is written, and a large one is borrowed once at the top.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::exits::Stops;
use super::types::is_copy;
use super::usage::Usage;
use super::writer::{Code, Writer};
use crate::ir::{self, Case, Expr, ExprKind, Op, Over, Step, StepKind, Type};
use crate::optimize::is_length_test;

/// How many values `dispatch_with` takes.
const ARGUMENTS: usize = 4;

/// How a closure gets at what lies outside it.
#[derive(Default)]
struct Passing {
    /// The places that are copied in, and the parameter of each.
    copied: Vec<(TokenStream, TokenStream)>,
    /// The places that are copied out again, and the name of each inside.
    written: Vec<(TokenStream, Ident)>,
    borrows: TokenStream,
}

impl Writer<'_> {
    pub fn dispatch(&mut self, body: &[Step]) -> Code {
        if let [Step { kind: StepKind::For(each), .. }] = body
            && let Over::Iterator(items) = &each.over
            && !self.may_change(items, &each.body)
        {
            // Only the iterator knows its length, so it is made first, and asked.
            let (made, iterator) = (self.iterator(each, items), self.fresh("iterator"));
            let call = self.dispatched(&each.body, Some(&iterator), |this| this.drain(each, &iterator).into());
            return rust!(self, match #made { #iterator => { #call } };).into();
        }
        self.dispatched(body, None, |this| this.block(body))
    }

    /// Whether `body` writes something of which `source` reads a part.
    fn may_change(&self, source: &Expr, body: &[Step]) -> bool {
        let written = Usage::of(self.program, body).written;
        source.any(&mut |part| match &part.kind {
            ExprKind::Local(local) => written.contains(local),
            ExprKind::Host(code, _) => code.mentions.iter().any(|local| written.contains(local)),
            kind => matches!(kind, ExprKind::Global(_)),
        })
    }

    /// `write` gives the code that runs `body`, once or for each item of `iterator`.
    fn dispatched(&mut self, body: &[Step], iterator: Option<&Ident>, write: impl FnOnce(&mut Self) -> Code) -> Code {
        let (k, names) = (self.k(), (self.locals.clone(), self.globals.clone()));
        let Passing { mut copied, written, borrows } = self.pass_in(body);
        copied.splice(..0, iterator.map(|iterator| (rust!(self, #iterator), rust!(self, mut #iterator))));
        let function = if iterator.is_some() { rust!(self, dispatch_over) } else { rust!(self, dispatch_with) };
        let (name, end) = (self.fresh_label("dispatch"), self.fresh("end"));
        let (code, Stops { before, after, can_stop }) =
            self.in_closure(rust!(self, break #name #k::Break(#k::Stop)), |this| {
                let code = this.repeated(write);
                (this.locals, this.globals) = names;
                code
            });
        let (places, params): (Vec<_>, Vec<_>) = copied.into_iter().unzip();
        let (arguments, params) = (self.spread(places), self.spread(params));
        let (places, owns): (Vec<_>, Vec<_>) = written.into_iter().unzip();
        let call = |this: &Self, work: TokenStream| {
            let closure = rust!(this, #[inline(always)] |#params| { #borrows #work });
            rust!(this, #k::#function(#arguments, #closure))
        };
        if !can_stop && owns.is_empty() {
            let call = call(self, code.tokens);
            return rust!(self, #call;).into();
        }
        if !can_stop {
            let call = call(self, rust!(self, { #code } (#(#owns,)*)));
            return rust!(self, let (#(#owns,)*) = #call; #(#places = #owns;)*).into();
        }
        let call = call(self, rust!(self, let #end = #name: { #code #k::Continue(()) }; (#end, #(#owns,)*)));
        let otherwise = code.diverges.then(|| rust!(self, else { #k::unreachable() }));
        let tokens = rust!(self,
            #before let (#end, #(#owns,)*) = #call; #(#places = #owns;)*
            if let #k::Break(_) = #end { #after } #otherwise;
        );
        Code { tokens, diverges: code.diverges }
    }

    /// Gives what `body` reads from outside the names that it has inside the closure.
    fn pass_in(&mut self, body: &[Step]) -> Passing {
        let mut passing = Passing::default();
        for (root, is_written) in self.captured(body) {
            let (place, name) = (self.place(&root), self.fresh("own"));
            let mutability = is_written.then(|| rust!(self, mut));
            let is_small = is_copy(&root.ty) && !root.ty.any(&|ty| matches!(ty, Type::Array(_, 17..)));
            let own = if is_small && is_written && root.as_local().is_none() {
                // The state outlives a panic, so it gets its value back then too.
                let k = self.k();
                passing.borrows.extend(rust!(self, let mut #name = #k::Nearby::of(&mut #place);));
                rust!(self, #name.value)
            } else if is_small {
                passing.written.extend(is_written.then(|| (place.clone(), name.clone())));
                passing.copied.push((place, rust!(self, #mutability #name)));
                name.into_token_stream()
            } else {
                passing.borrows.extend(rust!(self, let #name = &#mutability #place;));
                rust!(self, (*#name))
            };
            match root.kind {
                ExprKind::Global(global) => self.globals.insert(global, own),
                _ => root.as_local().and_then(|local| self.locals.insert(local, own)),
            };
        }
        passing
    }

    /// Exactly [`ARGUMENTS`] values or patterns. The last is a tuple of those that are left over.
    fn spread(&self, mut values: Vec<TokenStream>) -> TokenStream {
        let rest = values.split_off(values.len().min(ARGUMENTS - 1));
        values.resize(ARGUMENTS - 1, rust!(self, ()));
        rust!(self, #(#values,)* (#(#rest,)*))
    }

    /// A body that only a vectorizing build runs is hidden from every other, which then need not check it.
    pub fn case_body(&mut self, case: &Case) -> Code {
        if !needs_vectors(&case.condition) {
            return self.block(&case.body);
        }
        let (k, body) = (self.k(), self.repeated(|this| this.block(&case.body)));
        let stand_in = body.diverges.then(|| rust!(self, #[cfg(debug_assertions)] #k::unreachable();));
        let aside = only_dispatches(&case.body).then(|| rust!(self, #k::aside();));
        Code { tokens: rust!(self, #[cfg(not(debug_assertions))] { #aside #body }; #stand_in), ..body }
    }

    /// What follows `cases`. After a test that settles a loop's checks, that is the loop which is about to fault.
    pub fn last_body(&mut self, cases: &[Case], otherwise: &[Step]) -> Code {
        if !matches!(cases, [case] if settles_checks(&case.condition)) {
            return self.block(otherwise);
        }
        let (k, outer) = (self.k(), std::mem::replace(&mut self.is_aside, true));
        let body = self.block(otherwise);
        self.is_aside = outer;
        Code { tokens: rust!(self, #k::aside(); #body), ..body }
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
}

fn needs_vectors(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Op(Op::And, operands) => needs_vectors(&operands[0]),
        kind => matches!(kind, ExprKind::Op(Op::Vectorizes, _)),
    }
}

fn settles_checks(condition: &Expr) -> bool {
    matches!(condition.kind, ExprKind::Op(Op::And, _))
        && needs_vectors(condition)
        && !condition.any(&mut is_length_test)
}

/// Whether all the work of `block` is done in a closure, where it does not matter how seldom the block is said to run.
fn only_dispatches(block: &[Step]) -> bool {
    block.iter().all(|step| match &step.kind {
        StepKind::If { cases, otherwise } => {
            cases.iter().all(|case| only_dispatches(&case.body)) && only_dispatches(otherwise)
        }
        kind => matches!(kind, StepKind::Let { .. } | StepKind::Dispatch(_)),
    })
}
