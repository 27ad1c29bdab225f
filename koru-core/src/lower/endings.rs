//! `->`, `=>` and `_`, and what the owner of a flow is owed.

use super::Lowerer;
use super::fragments::Given;
use super::scope::{Owner, OwnerKind, Scope};
use crate::diagnostic::{listed, nearest};
use crate::ir::{Block, Ending, Expr, Step, StepKind, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast;

impl Lowerer<'_> {
    /// `-> value`
    pub(super) fn give(&mut self, value: &ast::Expr, operator: Span, scope: &Scope, out: &mut Block) {
        if let Some(step) = self.inline_ending(scope.owner.as_deref(), None, Given::Written(value), operator, scope) {
            return out.push(step);
        }
        let ty = scope.owner.as_ref().and_then(|owner| owner.ending.result.as_ref()).map(|slot| slot.ty.clone());
        let value = match ty {
            // Zig cannot wait for rustc to choose a type, except that of a bare literal.
            Some(Type::Inferred) if self.backend == crate::environment::Backend::Zig => {
                let open = self.value(value, &Type::Inferred, scope);
                let is_bare = matches!(open.kind, crate::ir::ExprKind::Const(_));
                if open.ty.has_host() && !is_bare { self.expr(value, None, scope) } else { open }
            }
            Some(ty) => self.value(value, &ty, scope),
            None => self.expr(value, None, scope),
        };
        self.give_value(value, operator, scope, out);
    }

    /// Ends the owner with `value`.
    pub fn give_value(&mut self, value: Expr, operator: Span, scope: &Scope, out: &mut Block) {
        let Some(owner) = &scope.owner else { return };
        if let Some(step) = self.inline_ending(Some(owner), None, Given::Lowered(&value), operator, scope) {
            return out.push(step);
        }
        match (&owner.ending.result, owner.kind) {
            (Some(slot), _) => out.push(
                StepKind::Leave { label: owner.label, branch: None, value: Some(self.coerce(value, &slot.ty)) }
                    .at(operator),
            ),
            (None, OwnerKind::Statement) => {
                out.extend([StepKind::Eval(value).at(operator), Step::leave(owner.label, operator)])
            }
            (None, _) => out.push(self.refuse_ending(owner, "->", operator)),
        }
    }

    /// `=> branch payload`
    pub(super) fn finish(&mut self, name: &Name, payload: Option<&ast::Expr>, operator: Span, scope: &Scope) -> Step {
        let failed = Step::trap("unknown branch", operator);
        let Some(owner) = scope.finishing_owner() else { return failed };
        let given = payload.map_or(Given::Nothing, Given::Written);
        if let Some(step) = self.inline_ending(Some(owner), Some(name), given, operator, scope) {
            return step;
        }
        if owner.ending.branches.is_empty() {
            return self.refuse_ending(owner, "=>", operator);
        }
        let names = owner.ending.branches.iter().map(|branch| &branch.name);
        let Some(place) = owner.place(name) else {
            let help = nearest(&name.text, names.clone(), format!("it can end in {}", listed(names)));
            self.error("KORU021", name.span, format!("{} cannot end in `{name}`", owner.title), help);
            return failed;
        };
        let value = match (owner.ending.branches[place].ty(), payload) {
            (Some(ty), Some(payload)) => Some(self.value(payload, ty, scope)),
            (Some(ty), None) => Some(self.refuse(
                "KORU030",
                operator.to(name.span),
                format!("`{name}` carries a value of type `{ty}`"),
                format!("write `=> {name} value`"),
            )),
            (None, Some(payload)) => Some(self.refuse(
                "KORU030",
                operator.to(payload.span),
                format!("`{name}` carries nothing"),
                format!("write just `=> {name}`"),
            )),
            (None, None) => None,
        };
        StepKind::Leave { label: owner.label, branch: Some(place), value }.at(operator)
    }

    fn refuse_ending(&mut self, owner: &Owner, operator: &str, span: Span) -> Step {
        let (code, help) = match (owner.kind, &owner.ending.result, owner.ending.branches.first()) {
            (OwnerKind::Observer, ..) => ("KORU302", "an observer only watches; let it run out of steps".into()),
            (OwnerKind::Statement, ..) => {
                ("KORU102", "only a tor has terminals; end a top-level flow with `-> value`".into())
            }
            (_, Some(slot), _) => ("KORU102", format!("its result is `{}`; write `-> value`", slot.ty)),
            (_, _, Some(branch)) => ("KORU102", format!("it ends in a branch; write one such as `=> {}`", branch.name)),
            (OwnerKind::Pulse, ..) => (
                "KORU102",
                "this effect resumes with nothing; let the arm run out of steps, or declare `-> T` on the effect"
                    .into(),
            ),
            (OwnerKind::Tor, ..) => {
                ("KORU102", "it gives nothing; let it run out of steps, or declare a result or terminals".into())
            }
        };
        self.error(code, span, format!("{} cannot end with `{operator}`", owner.title), help);
        Step::trap("refused ending", span)
    }

    /// `_` does nothing, but it is the last step of its path, and inside a label loop it may stand for "never".
    pub(super) fn discard(&mut self, span: Span, tail: bool, scope: &Scope) -> Option<Step> {
        let owner = scope.owner.as_ref().filter(|owner| tail && !owner.ending.may_run_out())?;
        Some(if scope.labels().any(|label| label.owner == Some(owner.label)) {
            Step::trap(&format!("{} left its loop at `_`, without the outcome that it owes", owner.title), span)
        } else {
            Step::scope(self.program.label(), Block::new(), span)
        })
    }

    /// Reports a path through `body` that ends without what `ending` asks for.
    pub fn check_ends(&mut self, body: &[Step], ending: &Ending, title: &str, start: Span) {
        if ending.may_run_out() {
            return;
        }
        let Some(last) = self.state.exits.of(body, start).runs_out else { return };
        let (owed, help): (String, String) = match &ending.result {
            Some(slot) if slot.ty == Type::Inferred => {
                ("a value".into(), "another path gives one, so end this one with `-> value` too".into())
            }
            Some(slot) => (format!("its `{}`", slot.ty), "end the path with `-> value`".into()),
            None => (
                "a branch".into(),
                format!(
                    "end the path with `=>` and one of {}",
                    listed(ending.branches.iter().map(|branch| &branch.name))
                ),
            ),
        };
        self.error(
            "KORU094",
            last,
            format!("{title} can end here without {owed}"),
            format!("{help}; a missing `| else` or other optional arm is a path too"),
        );
    }
}
