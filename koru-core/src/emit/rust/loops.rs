//! Loops, and the blocks that run on vector units.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::exits::{Stops, TargetKind};
use super::types::{is_cloned, is_copy};
use super::usage::{Usage, each_written};
use super::writer::{Code, Writer};
use crate::ir::{self, Expr, ExprKind, For, LabelId, LocalId, Over, Step, StepKind, Type};

impl Writer<'_> {
    pub fn label_loop(&mut self, label: LabelId, variables: &[(LocalId, Expr)], body: &[Step]) -> Code {
        let values: Vec<_> = variables.iter().map(|(_, value)| self.coerced(value)).collect();
        let declared: TokenStream =
            variables.iter().zip(values).map(|((local, _), value)| self.bind(*local, value)).collect();
        let name = self.fresh_label("again");
        self.target(label, TargetKind::Loop(name.clone()));
        let body = self.repeated(|this| this.block(body));
        let end = (!body.diverges).then(|| rust!(self, break #name;));
        let diverges = body.diverges && !self.left.contains(&(label, None));
        Code { tokens: rust!(self, #declared #name: loop { #body #end }), diverges }
    }

    pub fn each(&mut self, each: &For) -> TokenStream {
        match &each.over {
            Over::Range(start, end) => {
                let (start, end) = (self.value(start), self.value(end));
                self.counted(each, start, end, &|index| index)
            }
            Over::Items(items)
                if matches!(items.ty, Type::Buffer(_)) && !self.stays(items, &each.body) && items.root().is_none() =>
            {
                self.iterated(each, items)
            }
            Over::Items(items) => {
                let (k, name) = (self.k(), self.fresh("items"));
                let held = match &items.ty {
                    _ if self.stays(items, &each.body) => self.reference(items),
                    Type::Buffer(_) => {
                        let place = self.place(items);
                        rust!(self, #k::Clone::clone(&#place))
                    }
                    _ => self.value(items),
                };
                let bytes = matches!(items.ty, Type::Text(_)).then(|| rust!(self, let #name = #name.as_bytes();));
                let (at, clones) = (self.at, is_cloned(&self.program[each.item].ty));
                let element = |index: TokenStream| match clones {
                    true => quote::quote_spanned!(at=> #k::Clone::clone(&#name[#index])),
                    false => quote::quote_spanned!(at=> #name[#index]),
                };
                let counted = self.counted(each, rust!(self, 0), rust!(self, #name.len()), &element);
                rust!(self, match (#held,) { (#name,) => { #bytes #counted } };)
            }
            Over::Iterator(items) => self.iterated(each, items),
        }
    }

    /// Whether `items` can be borrowed while `body` runs.
    fn stays(&self, items: &Expr, body: &[Step]) -> bool {
        let Some(root) = items.root() else { return matches!(items.kind, ExprKind::Const(_)) };
        let mut is_written = false;
        each_written(self.program, body, &mut |written| {
            is_written |= written.as_local() == root.as_local();
        });
        let calls = |step: &Step| matches!(step.kind, StepKind::Call(_) | StepKind::Dispatch(_));
        !is_written && !items.ty.borrows() && (root.as_local().is_some() || !ir::any_step(body, calls))
    }

    /// A `while` loop, which unlike a range needs no optimizer to be fast.
    fn counted(
        &mut self,
        each: &For,
        start: TokenStream,
        end: TokenStream,
        item: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (low, high) = (self.fresh("low"), self.fresh("high"));
        let body = self.repeated(|this| {
            let keep = this.keep(each);
            let item = this.bind(each.item, item(if each.reverse { rust!(this, #high) } else { rust!(this, #low) }));
            let body = this.block(&each.body);
            if each.reverse {
                rust!(this, #keep #high -= 1; #item #body)
            } else {
                rust!(this, #keep #item #body #low += 1;)
            }
            .into()
        });
        rust!(self, let (mut #low, mut #high): (usize, usize) = (#start, #end); while #low < #high { #body })
    }

    fn keep(&mut self, each: &For) -> Option<TokenStream> {
        let keep = each.keep.as_ref().map(|keep| self.condition(keep))?;
        Some(rust!(self, if #keep {} else { break; }))
    }

    fn iterated(&mut self, each: &For, items: &Expr) -> TokenStream {
        let (k, items, iterator) = (self.k(), self.value(items), self.fresh("iterator"));
        let mut made = rust!(self, #k::IntoIterator::into_iter(#items));
        if each.reverse {
            made = rust!(self, #k::Iterator::rev(#made));
        }
        let body = self.repeated(|this| {
            let (keep, item, body) = (this.keep(each), this.declare(each.item), this.block(&each.body));
            rust!(this, #keep let #k::Some(#item) = #k::Iterator::next(&mut #iterator) else { break }; #body).into()
        });
        rust!(self, match #made { mut #iterator => loop { #body } };)
    }

    /// The closure works on copies of small values and on references of its own to large ones, so that nothing that it
    /// writes can be taken to change them.
    pub fn dispatch(&mut self, body: &[Step]) -> Code {
        let (k, usage, outer) = (self.k(), Usage::of(self.program, body), (self.locals.clone(), self.globals.clone()));
        let (mut globals, mut written_globals) = (BTreeSet::new(), BTreeSet::new());
        let global = |expr: &Expr| if let ExprKind::Global(global) = expr.kind { Some(global) } else { None };
        each_written(self.program, body, &mut |root| written_globals.extend(global(root)));
        if !ir::any_step(body, |step| matches!(step.kind, StepKind::Call(_))) {
            ir::each_expr(body, &mut |expr| globals.extend(global(expr)));
        }
        let locals: BTreeSet<_> = usage
            .reads
            .keys()
            .filter(|local| self.locals.contains_key(local) && !self.program[**local].named)
            .copied()
            .collect();
        let span = body.first().map(|step| step.span).unwrap_or_default();
        let locals = locals.into_iter().map(|local| (self.program.read(local, span), usage.written.contains(&local)));
        let globals = globals.into_iter().map(|id| {
            (Expr { kind: ExprKind::Global(id), ty: self.program[id].ty.clone(), span }, written_globals.contains(&id))
        });
        let (mut taken, mut given) = (TokenStream::new(), TokenStream::new());
        for (root, is_written) in locals.chain(globals).collect::<Vec<_>>() {
            let (place, name, mutability) =
                (self.place(&root), self.fresh("own"), is_written.then(|| rust!(self, mut)));
            let own = if is_copy(&root.ty) && !root.ty.any(&|ty| matches!(ty, Type::Array(_, 17..))) {
                taken.extend(rust!(self, let #mutability #name = #place;));
                given.extend(is_written.then(|| rust!(self, #place = #name;)));
                name.into_token_stream()
            } else if root.ty.has_host() {
                continue;
            } else {
                taken.extend(rust!(self, let #name = &#mutability #place;));
                rust!(self, (*#name))
            };
            match root.kind {
                ExprKind::Local(local) => self.locals.insert(local, own),
                _ => global(&root).and_then(|global| self.globals.insert(global, own)),
            };
        }
        let (name, end) = (self.fresh_label("dispatch"), self.fresh("end"));
        let (code, Stops { before, after, can_stop }) =
            self.in_closure(rust!(self, break #name #k::Break(#k::Stop)), |this| {
                let code = this.repeated(|this| this.block(body));
                (this.locals, this.globals) = outer;
                code
            });
        if !can_stop {
            return rust!(self, #k::dispatch(#[inline(always)] || { #taken { #code } #given });).into();
        }
        let work = rust!(self, { #taken let #end = #name: { #code #k::Continue(()) }; #given #end });
        let otherwise = code.diverges.then(|| rust!(self, else { #k::unreachable() }));
        let tokens =
            rust!(self, #before if let #k::Break(_) = #k::dispatch(#[inline(always)] || #work) { #after } #otherwise;);
        Code { tokens, diverges: code.diverges }
    }
}
