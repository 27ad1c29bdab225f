//! Label loops: `#name call(..)` and the jumps back to it.

use std::rc::Rc;

use super::Lowerer;
use super::forms::Site;
use super::scope::{Entry, Label, Scope};
use crate::diagnostic::{Diagnostic, nearest};
use crate::ir::{self, Arg, Contract, LabelId, Step, StepKind, TorId};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast;

impl Lowerer<'_> {
    /// If the call has a label, makes its arguments the variables of a loop, and brings the label into scope.
    pub(super) fn enter_label(
        &mut self,
        site: &mut Site<'_>,
        contract: &Rc<Contract>,
        tor: Option<TorId>,
        args: &mut [Arg],
    ) {
        let Some(name) = &site.call.label else { return };
        if let Some(outer) = site.scope.label(&name.key) {
            let fault = Diagnostic::error(
                "KORU042",
                name.span,
                format!("the label `{name}` is already in use around this call"),
                "give this one another name",
            );
            self.report(fault.note(outer.name.span, "the outer label"));
        }
        let vars: Vec<_> =
            contract.params.iter().map(|param| self.program.local(param.name.clone(), param.slot.ty.clone())).collect();
        let first_round = |arg: &mut Arg| {
            let read = self.program.read(vars[arg.param], arg.value.span);
            (vars[arg.param], std::mem::replace(&mut arg.value, read))
        };
        let first_round = args.iter_mut().map(first_round).collect();
        let id = self.program.label();
        site.label = Some((id, first_round));
        let label =
            Label { name: name.clone(), id, contract: contract.clone(), tor, vars, owner: site.scope.owner_label() };
        site.scope = site.scope.with(Entry::Label(Rc::new(label)));
    }

    pub(super) fn jump(&mut self, name: &Name, args: &[ast::Arg], span: Span, scope: &Scope) -> Step {
        let (message, help) = match scope.label(&name.key) {
            Some(label) if label.owner == scope.owner_label() => {
                let (args, _) = self.written_arguments(
                    args,
                    &label.contract.params,
                    &format!("the call at `#{name}`"),
                    true,
                    scope,
                );
                let values = args.into_iter().map(|arg| (label.vars[arg.param], arg.value)).collect();
                return StepKind::Again { label: label.id, values }.at(span);
            }
            Some(_) => (
                format!("a jump to `#{name}` cannot leave the `!` arm that it stands in"),
                "jump from a `|` arm instead".into(),
            ),
            None => {
                let help = nearest(
                    &name.text,
                    scope.labels().map(|label| &label.name),
                    format!("label a call around this step: `#{name} f(..)`"),
                );
                (format!("there is no label `{name}` around this jump"), help)
            }
        };
        self.error("KORU041", span, message, help);
        Step::trap("unknown label", span)
    }

    pub(super) fn check_loop_exits(&mut self, label: LabelId, body: &[Step], span: Span) {
        let exits = self.state.exits.of(body, span);
        let only_repeats = exits.repeats.len() == 1 && exits.repeats.contains(&label);
        // Rust may leave in ways that Koru cannot see, such as `exit`, and a panic is a way out too.
        let may_stop = || ir::any_step(body, |step| matches!(step.kind, StepKind::Trap(_) | StepKind::Diverge(_)));
        if only_repeats && exits.runs_out.is_none() && exits.leaves.is_empty() && !exits.returns && !may_stop() {
            self.error(
                "KORU206",
                span,
                "every path of this loop jumps back to it, so it never ends",
                "let one arm end without a jump",
            );
        }
    }
}
