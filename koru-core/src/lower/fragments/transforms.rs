//! Runs a transform while its caller is lowered.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Expansion, LEVELS};
use crate::diagnostic::Diagnostic;
use crate::fold::{self, Evaluator, Failure, World, is_comptime};
use crate::ir::{Arg, Block, Call, Callee, Expr, Fragment, FragmentKind, Step, TorId, Type, Value, called};
use crate::lower::Lowerer;
use crate::lower::contracts::marks;
use crate::lower::forms::Site;
use crate::lower::scope::Scope;
use crate::source::Span;

impl Lowerer<'_> {
    pub fn is_transform(&self, tor: TorId) -> bool {
        let result = self.program[tor].contract.ending.result.as_ref();
        is_comptime(&self.program, tor) && result.is_some_and(|slot| matches!(slot.ty, Type::Fragment(_)))
    }

    /// Whether the call of a transform at `site` is run-time code. A tor that gives fragments is walked code even
    /// without a mark.
    pub fn expands_here(&self, site: &Site<'_>) -> bool {
        let gives_fragment = |tor: TorId| {
            self.program[tor].contract.ending.types().any(|ty| ty.any(&|part| matches!(part, Type::Fragment(_))))
        };
        site.scope.tor().is_none_or(|tor| !is_comptime(&self.program, tor) && !gives_fragment(tor))
    }

    /// Puts the fragment that a transform gives in the place of its call.
    pub fn expand(&mut self, site: &mut Site<'_>, tor: TorId, args: Vec<Arg>, out: &mut Block) -> Option<Expr> {
        let span = site.span();
        if let Some(deferred) = self.state.fragments.top_level.deferred.remove(&std::ptr::from_ref(site.call)) {
            out.extend(deferred);
            return None;
        }
        if let Some(label) = &site.call.label {
            self.error(
                "PARSE003",
                label.span,
                format!("the transform {} cannot have a label", site.title()),
                "label a call inside the code that it gives",
            );
        }
        let Some((fragment, around)) = self.transform(site, tor, args, out) else {
            site.give_up();
            if site.tail && site.is_last && site.scope.owner.as_ref().is_some_and(|owner| !owner.ending.may_run_out()) {
                out.push(Step::trap("a transform gave no code", span));
            }
            return Some(Expr::error(span));
        };
        if self.state.fragments.top_level.wanted == Some(std::ptr::from_ref(site.call)) {
            self.state.fragments.top_level.caught = Some((fragment, around, std::mem::take(out)));
            return None;
        }
        self.state.fragments.expanded.extend(self.state.current);
        match self.state.fragments.quotes.get(&fragment).kind {
            FragmentKind::Source => self.inline_subflow(site, &fragment, &around, out),
            FragmentKind::Expression => {
                Some(self.inserted_code(span, |this| this.expression_of(&fragment, site.owed(), &around, span)))
            }
        }
    }

    /// Runs `lower`, and ties each fault that it finds to the `call` that the code came from.
    pub(super) fn inserted_code<T>(&mut self, call: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.faults.len();
        let lowered = lower(self);
        self.faults[known..].iter_mut().for_each(|fault| note_call(fault, call));
        lowered
    }

    /// The fragment that the call gives, and the scope to insert it in. Its deferred calls go to `out`.
    fn transform(
        &mut self,
        site: &mut Site<'_>,
        tor: TorId,
        args: Vec<Arg>,
        out: &mut Block,
    ) -> Option<(Rc<Fragment>, Scope)> {
        let (span, outer) = (site.span(), site.scope.expansion.clone());
        let (call, caller, level, nesting) = outer
            .as_ref()
            .map_or((span, site.scope.module, 0, 0), |outer| (outer.call, outer.caller, outer.level, outer.nesting));
        if level == LEVELS {
            let message = format!("transforms lie more than {LEVELS} levels deep in the code that this call gives");
            self.report(
                Diagnostic::error(
                    "KORU313",
                    call,
                    message,
                    "see that the code which a transform gives stops calling it",
                )
                .note(span, "the innermost is here"),
            );
            self.state.nodes = crate::limits::NODES;
            return None;
        }
        let args = self.answered(site, tor, args, out)?;
        let contract = self.program[tor].contract.clone();
        let mut step = Call { args, ..Call::new(Callee::Tor(tor), Vec::new()) };
        if !contract.effects.is_empty() {
            let cover = self.cover(site, &contract);
            step.pulses = (0..contract.effects.len()).map(|effect| self.pulse_arm(site, &cover, effect)).collect();
        }
        step.then.result =
            contract.ending.result.as_ref().map(|slot| self.program.temporary("fragment", slot.ty.clone(), span));
        let limit =
            fold::step_limit(&marks(&site.call.annotations)).or_else(|| fold::step_limit(&self.program[tor].marks));
        let fragment = self.evaluate(&[step.at(span)], limit, &site.title(), out)?;
        let mut around = site.scope.clone();
        around.expansion = Some(Rc::new(Expansion { call, caller, level: level + 1, nesting, inserts: Vec::new() }));
        Some((fragment, around))
    }

    fn evaluate(&mut self, call: &[Step; 1], limit: Option<u64>, title: &str, out: &mut Block) -> Option<Rc<Fragment>> {
        if !self.lower_reached(call) {
            return None;
        }
        let world = World {
            program: &self.program,
            quotes: &self.state.fragments.quotes,
            environment: self.environment,
            sources: self.sources,
        };
        let evaluation = Evaluator::default().evaluate(world, call, &HashMap::new(), limit, call[0].span);
        let fault = match evaluation.end.map(|reached| reached.values.into_values().next()) {
            Ok(Some(Value::Fragment(fragment))) => {
                out.extend(evaluation.deferred);
                return Some(fragment);
            }
            Ok(_) => Diagnostic::error(
                "KORU314",
                call[0].span,
                format!("an arm abandons the transform {title}, so it gives no code"),
                "let its `!` arms run out of steps",
            ),
            Err(failed) => {
                if let Failure::NotCarried(tor, _) = failed.failure {
                    self.program.wanted.push(tor);
                }
                failed.diagnostic(title, call[0].span)
            }
        };
        // Running into a limit takes seconds, so nothing more is lowered.
        if fault.code == "KORU313" {
            self.state.nodes = crate::limits::NODES;
        }
        self.report(fault);
        None
    }

    /// Lowers each flow that `steps` reach, and tells whether all are fit to run.
    fn lower_reached(&mut self, steps: &[Step]) -> bool {
        let (mut pending, mut seen) = (called(steps), HashSet::new());
        while let Some(tor) = pending.pop() {
            if seen.insert(tor) {
                self.ensure_body(tor);
                pending.extend(self.program[tor].walked);
                pending.extend(self.program[tor].flow().into_iter().flat_map(|flow| called(&flow.steps)));
            }
        }
        let lacks_callee =
            self.state.unimplemented.iter().any(|(caller, _)| caller.is_some_and(|caller| seen.contains(&caller)));
        !lacks_callee
            && !self.state.incomplete
            && seen.is_disjoint(&self.state.faulty)
            && !crate::ir::any_expr(steps, |expr| expr.ty == Type::Error)
    }
}

pub(super) fn note_call(fault: &mut Diagnostic, call: Span) {
    const NOTE: &str = "in the code that this call gives";
    let is_inside = fault.span.source == call.source && call.range().contains(&(fault.span.start as usize));
    // Of many calls inside one another, the innermost and the outermost say the most.
    if fault.notes.iter().filter(|(_, note)| note == NOTE).count() > 1 {
        fault.notes.pop();
    }
    if !is_inside && fault.notes.iter().all(|(span, _)| *span != call) {
        fault.notes.push((call, NOTE.into()));
    }
}
