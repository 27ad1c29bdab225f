//! What becomes of a call's result: it is bound, matched, returned, threaded or dropped.

use super::Lowerer;
use super::forms::{Site, SiteKind};
use super::scope::Role;
use crate::ir::{Block, Exits, Expr, Pattern, StepKind, Type};
use crate::syntax::ast::{Marker, PatternKind};

impl Lowerer<'_> {
    /// Deals with the result of the call of `site`, whose steps end `out`.
    pub(super) fn take_result(&mut self, site: &mut Site<'_>, result: Option<Expr>, out: &mut Block) {
        let (call, span) = (site.call, site.span());
        let Some(result) = result else {
            out.extend(self.return_transition(site, None, site.destination));
            let mut scope = site.scope.clone();
            self.optional_pattern(call.bind.as_ref(), None, Role::Plain, &mut scope);
            site.scope = scope;
            if let Some(operator) = call.returned {
                self.error(
                    "KORU102",
                    operator,
                    format!("{} gives no result to return", site.title()),
                    "call it as a step, with `|>`",
                );
                out.push(crate::ir::Step::trap("no result", span));
            }
            return;
        };
        let unserved = |at: &usize| site.run.served[*at].is_none() && site.arms[*at].marker == Marker::Terminal;
        let patterns: Vec<_> = (0..site.arms.len()).filter(unserved).collect();
        if site.is_last && site.scope.in_rust && !patterns.is_empty() && !site.run.is_blind {
            return self.match_result(site, result, &patterns, out);
        }
        let owed = site.scope.owner.as_ref().map(|owner| &owner.ending).filter(|_| site.is_last && site.tail);
        let returns =
            call.returned.is_some() || call.bind.is_none() && owed.is_some_and(|ending| ending.result.is_some());
        if site.kind == SiteKind::Rust && call.bind.is_none() {
            return match owed {
                _ if returns => self.give_value(result, span, &site.scope, out),
                Some(ending) if !ending.may_run_out() => out.push(StepKind::Diverge(result).at(span)),
                _ => out.push(StepKind::Eval(result).at(span)),
            };
        }
        let yields = owed.is_some_and(|ending| ending.result.is_some());
        let value = self.bind_result(site, result, out);
        if returns || yields {
            self.give_value(value, call.returned.unwrap_or(span), &site.scope, out);
            site.arriving = None;
        }
    }

    /// Gives an expression that reads the whole result.
    fn bind_result(&mut self, site: &mut Site<'_>, result: Expr, out: &mut Block) -> Expr {
        let is_fresh = result
            .as_local()
            .is_some_and(|local| self.program[local].name.is("_") && self.program[local].name.span == site.span());
        let kind = site.call.bind.as_ref().map(|pattern| &pattern.kind);
        // A Rust pattern may borrow from the value's temporaries, so it takes the value directly.
        let value = if is_fresh || matches!(kind, Some(PatternKind::Rust)) {
            result
        } else {
            self.program.keep("_", result, out)
        };
        let role = if site.kind == SiteKind::Declared { Role::Whole } else { Role::Plain };
        let running = site.running.filter(|(local, passed)| *passed && self.program[*local].ty.same(&value.ty));
        let mut scope = site.scope.clone();
        let mut steps = Block::new();
        match (kind, value.as_local(), running) {
            (Some(PatternKind::Name(name)), Some(local), _) => {
                self.program[local].name = name.clone();
                self.name_value(name, value.clone(), role, &mut scope);
            }
            (None, Some(local), Some((running, _))) => {
                self.program[local].name = self.program[running].name.clone();
                scope = scope.binding(self.program[local].name.clone(), value.clone(), role);
            }
            _ => {
                let pattern = self.optional_pattern(site.call.bind.as_ref(), Some(&value), role, &mut scope);
                if let Some(local) = value.as_local().filter(|_| !matches!(pattern, Pattern::Ignore)) {
                    self.program[local].name = crate::name::Name::new("result", site.span());
                }
                super::patterns::bind(pattern, value.clone(), &mut steps);
            }
        }
        out.extend(self.return_transition(site, Some(&value), site.destination));
        out.append(&mut steps);
        site.scope = scope;
        site.arriving =
            (matches!(kind, None | Some(PatternKind::Name(_))) && site.kind != SiteKind::Rust).then(|| value.clone());
        value
    }

    /// Arms that are Rust patterns.
    fn match_result(&mut self, site: &mut Site<'_>, result: Expr, patterns: &[usize], out: &mut Block) {
        if let Some(bind) = &site.call.bind {
            self.error(
                "PARSE003",
                bind.tokens.span(),
                "this value is both bound and matched by arms",
                "keep the arms, and bind inside them",
            );
        }
        let value = if matches!(result.ty, Type::Text(_)) {
            result.clone().converted(&Type::LENT_TEXT)
        } else {
            result.clone()
        };
        let mut arms = Vec::new();
        for &at in patterns {
            let (written, mut scope) = (site.arms[at], site.scope.clone());
            let Some(pattern) = self.head_pattern(written, &result.ty, &mut scope) else { continue };
            self.serve(site, at, None);
            let mut arm = self.arm(written, pattern, scope, None, site.tail);
            if site.early
                && site
                    .label
                    .as_ref()
                    .is_some_and(|(label, _)| !Exits::of(&arm.body, written.span).repeats.contains(label))
            {
                arm.body = site.residue(arm.body);
            }
            let destination = self.destination(written.body.steps.first(), &site.scope);
            arm.body.splice(0..0, self.return_transition(site, Some(&result), destination));
            arms.push(arm);
        }
        out.push(StepKind::Match { value, arms }.at(site.span()));
    }
}
