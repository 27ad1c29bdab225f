//! `if`, `cond` and `for`.

use super::Lowerer;
use super::forms::{Form, Site};
use super::operators::Takes;
use super::scope::Scope;
use crate::ir::{
    Block, Branch, Call, Callee, Comparison, Contract, Effect, Ending, Expr, For, Need, Op, Over, PulseArm, Step,
    StepKind, Type,
};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Marker};

pub fn form(name: &str) -> Option<Form> {
    Some(match name {
        "if" => |lowerer, site, out| lowerer.branch_on(site, out),
        "cond" => |lowerer, site, out| lowerer.switch_on(site, out),
        "for" => |lowerer, site, out| lowerer.loop_over(site, out),
        "capture" => |lowerer, site, out| lowerer.capture(site, out),
        "captured" => |lowerer, site, out| lowerer.write_cells(site, out),
        _ => return None,
    })
}

/// A contract with at most one plain effect, and the given terminals.
pub fn contract(effect: Option<(&str, Type)>, terminals: &[(&str, Option<Type>, Need)], span: Span) -> Contract {
    let branch = |name: &str, payload, need| Branch::new(Name::new(name, span), payload, need);
    Contract {
        effects: effect.map(|(name, ty)| Effect::plain(branch(name, Some(ty), Need::Required))).into_iter().collect(),
        ending: Ending::branches(
            terminals.iter().map(|(name, payload, need)| branch(name, payload.clone(), *need)).collect(),
        ),
        ..Contract::default()
    }
}

/// A loop over a value that holds a Rust type. A slice lends its elements, even if it owns them.
pub fn rust_iterator(items: Expr) -> Over {
    Over::Iterator(match items.ty.clone() {
        Type::Slice(element, _) => items.converted(&Type::Slice(element, crate::ir::Hold::Lent)),
        _ => items,
    })
}

impl Lowerer<'_> {
    fn branch_on(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let (span, scope) = (site.span(), site.scope.clone());
        self.refuse_block(site);
        let condition = self
            .bare_operand(site, &[], "if(condition)")
            .map_or(Expr::error(span), |arg| self.value(&arg.value, &Type::Bool, &scope));
        let cover =
            self.cover(site, &contract(None, &[("then", None, Need::Required), ("else", None, Need::Optional)], span));
        site.assume_in("then", &condition);
        let (then, otherwise) =
            (self.inline_terminal(site, &cover, 0, None), self.inline_terminal(site, &cover, 1, None));
        out.push(Step { span, ..Step::branch(condition, then, otherwise) });
        None
    }

    fn switch_on(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let (span, scope) = (site.span(), site.scope.clone());
        self.refuse_block(site);
        let value = self
            .bare_operand(site, &[], "cond(value)")
            .map_or(Expr::error(span), |arg| self.expr(&arg.value, None, &scope));
        let cover = self.cover(site, &contract(None, &[("c", Some(value.ty.clone()), Need::Required)], span));
        let body = self.inline_terminal(site, &cover, 0, Some(value));
        out.push(Step::scope(self.program.label(), body, span));
        None
    }

    fn loop_over(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.refuse_block(site);
        let over = match self.bare_operand(site, &["keep"], "for(0..n)") {
            Some(source) => self.over(&source.value, &site.scope),
            None => (Over::Items(Expr::error(site.span())), Type::Error),
        };
        self.loop_with(site, over, out)
    }

    /// The `keep:` and the arms of a `for` whose source is lowered, and has elements of the type `ty`.
    pub fn loop_with(&mut self, site: &mut Site<'_>, (over, ty): (Over, Type), out: &mut Block) -> Option<Expr> {
        let (span, scope) = (site.span(), site.scope.clone());
        let keep = site.call.args.iter().find(|arg| arg.label.as_ref().is_some_and(|label| label.is("keep")));
        let keep = keep.map(|keep| self.value(&keep.value, &Type::Bool, &scope));
        let first = site
            .arms
            .iter()
            .filter(|arm| arm.marker == Marker::Effect)
            .filter_map(|arm| arm.name())
            .find(|name| name.is("each") || name.is("reverse_each"));
        let is_source = matches!(&over, Over::Items(items) if matches!(items.ty, Type::Source(_)));
        let reverse = first.is_some_and(|name| !name.is("each")) && !is_source;
        let effect = (if reverse { "reverse-each" } else { "each" }, ty);
        let cover = self.cover(site, &contract(Some(effect), &[("done", None, Need::Optional)], span));
        let (item, body) = self.element_arm(site, &cover);
        let parallel = site.is_parallel();
        out.push(self.each(For { item, over, reverse, keep, body, parallel }, span));
        let done = self.inline_terminal(site, &cover, 0, None);
        out.extend((!done.is_empty()).then(|| Step::scope(self.program.label(), done, span)));
        None
    }

    /// The step for a loop. One over a source is a call of that source.
    pub fn each(&mut self, mut each: For, span: Span) -> Step {
        let Over::Items(source @ Expr { ty: Type::Source(_), .. }) = each.over else {
            return StepKind::For(Box::new(each)).at(span);
        };
        if each.parallel {
            self.error("KORU403", span, "`[parallel]for` needs a range", "remove `[parallel]`");
        }
        let stop = self.program.label();
        each.body.splice(0..0, each.keep.map(|keep| Step::branch(keep, Block::new(), vec![Step::leave(stop, span)])));
        let arm = PulseArm { label: self.program.label(), payload: Some(each.item), body: each.body };
        Step::scope(
            stop,
            vec![Call { pulses: vec![Some(arm)], ..Call::new(Callee::Source(source), Vec::new()) }.at(span)],
            span,
        )
    }

    /// What a `for` runs over, and the type of its elements. Build the loop with [`Lowerer::each`].
    pub fn over(&mut self, source: &ast::Expr, scope: &Scope) -> (Over, Type) {
        if let ExprKind::Range { start, end, inclusive } = &source.kind {
            let (start, end) = (self.bound(start, scope), self.bound(end, scope));
            return (Over::Range(start, if *inclusive { self.successor(end) } else { end }), Type::USIZE);
        }
        let items = self.expr(source, None, scope);
        match (&items.ty, items.ty.element()) {
            (Type::Source(item), _) => (Over::Items(items.clone()), (**item).clone()),
            (Type::Error, _) => (Over::Items(items), Type::Error),
            (ty, _) if ty.has_host() => (rust_iterator(items), Type::Inferred),
            (_, Some(element)) => (Over::Items(items), element),
            (ty, None) => {
                let help = if matches!(ty, Type::Int(_)) {
                    "write a range, as in `0..n`"
                } else {
                    "loop over a range, an array, a slice, a string or a source"
                };
                (
                    Over::Items(self.refuse("TYPE003", items.span, format!("`for` cannot run over `{ty}`"), help)),
                    Type::Error,
                )
            }
        }
    }

    fn bound(&mut self, written: &ast::Expr, scope: &Scope) -> Expr {
        let bound = self.expr(written, Some(&Type::USIZE), scope);
        match self.admitted(bound, Takes::Integers) {
            bound if bound.ty == Type::USIZE || bound.ty == Type::Error => bound,
            bound => bound.unary(Op::CheckedCast, Type::USIZE),
        }
    }

    /// The end of `..=end`. No loop ever counts to the largest `usize`, so that stays as it is.
    fn successor(&mut self, end: Expr) -> Expr {
        if end.has_host() {
            return self.rust_saturating_successor(end);
        }
        let largest = Expr::int(0, Type::USIZE, end.span).unary(Op::Not, Type::USIZE);
        let step = end.clone().binary(Op::Compare(Comparison::Ne), largest).unary(Op::Cast, Type::USIZE);
        end.binary(Op::WrapAdd, step)
    }
}
