//! The walk over steps, and the joining of paths.

use std::rc::Rc;

use super::Walker;
use super::facts::{Fact, Facts, Tick};
use super::gaps::End;
use super::labels::Frame;
use super::values::Variables;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Child, Event, Expr, Flow, Sees, Slot, Step, StepKind, TorPattern};
use crate::source::Span;

/// Where control is after a step.
pub enum After {
    /// On one path, at the end of the steps so far.
    Here(Facts),
    /// At any of these. With none, control does not get past the step.
    Open(Vec<End>),
}

impl Walker<'_, '_> {
    pub(super) fn flow(&mut self, flow: &mut Flow) {
        let (contract, floor) = (self.program[self.tor].contract.clone(), self.tick());
        let (mut facts, observed) = (Facts::new(), self.observed_slot());
        for (&local, param) in flow.params.iter().zip(&contract.params) {
            let (slot, place) = (observed.as_ref().unwrap_or(&param.slot), self.program.read(local, flow.span));
            let tracking = self.receive(slot, &place, &Variables::new(), &mut facts);
            self.bindings.insert(local, tracking);
        }
        if self.program.observers.iter().any(|observer| observer.body == self.tor) {
            let (entry, floor) = (facts.clone(), self.tick());
            self.frames.push(Frame::resuming(flow.label, floor, Default::default(), entry.clone(), None));
            let ends = self.block(&mut flow.steps, facts, floor, flow.span);
            ends.iter().for_each(|end| {
                self.check_unchanged(&entry, &end.facts, "an observer, which only borrows its payload")
            });
        } else {
            self.frames.push(Frame::owning(flow.label, floor, contract.ending.clone()));
            self.block(&mut flow.steps, facts, floor, flow.span);
        }
        if !self.gaps.detours.is_empty() {
            self.gaps.lead_exits(self.program, &mut flow.steps);
        }
        self.gaps.fill(self.program, &mut flow.steps);
    }

    /// The payload that this flow sees, if it is an observer of one branch.
    fn observed_slot(&self) -> Option<Slot> {
        let observer = self.program.observers.iter().find(|observer| observer.body == self.tor)?;
        let (TorPattern::Exact(source), Sees::One(event)) = (&observer.source, observer.sees) else { return None };
        let contract = &self.program[*source].contract;
        match event {
            Event::Terminal(branch) => contract.ending.branches[branch].payload.clone(),
            Event::Pulse(effect) => contract.effects[effect].pulse.payload.clone(),
            Event::Return => contract.ending.result.clone(),
        }
    }

    /// Walks `block`, and gives the paths that run out of it. They have discharged what came in since `floor`.
    pub(super) fn block(&mut self, block: &mut Block, facts: Facts, floor: Tick, mut span: Span) -> Vec<End> {
        let (mut after, mut cell_is_fresh) = (After::Here(facts), false);
        let mut rest = std::mem::take(block);
        rest.reverse();
        while let Some(step) = rest.pop() {
            span = step.span;
            let facts = match after {
                After::Open(ends) if ends.is_empty() => {
                    block.extend(std::iter::once(step).chain(rest.into_iter().rev()));
                    return ends;
                }
                After::Open(ends) => self.join(ends, span),
                After::Here(facts) => facts,
            };
            let is_capture = std::mem::replace(
                &mut cell_is_fresh,
                matches!(step.kind, StepKind::Let { local, .. } if self.program[local].cell),
            );
            after = match self.step(step, facts, is_capture, block, &mut rest) {
                After::Open(ends) if !ends.is_empty() && agree(&ends) => After::Here(self.join(ends, span)),
                after => after,
            };
        }
        let mut ends = match after {
            After::Here(facts) => vec![self.end(facts, Vec::new(), block, span)],
            After::Open(ends) => ends,
        };
        ends.iter_mut().for_each(|end| self.close(end, floor, &[]));
        ends
    }

    pub(super) fn nested(&mut self, block: &mut Block, facts: Facts, span: Span) -> Vec<End> {
        let floor = self.tick();
        self.block(block, facts, floor, span)
    }

    /// Walks `step` and appends it to `done`. `rest` holds the steps after it, last first.
    fn step(
        &mut self,
        mut step: Step,
        mut facts: Facts,
        is_capture: bool,
        done: &mut Block,
        rest: &mut Block,
    ) -> After {
        let span = step.span;
        let after = match &mut step.kind {
            StepKind::Call(_) | StepKind::Scope { .. } => {
                return self.call_or_scope(step, facts, is_capture, done, rest);
            }
            StepKind::Let { local, value } => {
                self.bind(*local, value, &mut facts);
                After::Here(facts)
            }
            StepKind::If { cases, otherwise } => {
                let mut ends = Vec::new();
                for case in cases {
                    self.mention(&case.condition, &[], case.condition.span, &mut facts);
                    ends.extend(self.nested(&mut case.body, facts.clone(), span));
                }
                ends.extend(self.nested(otherwise, facts, span));
                After::Open(ends)
            }
            StepKind::Match { value, arms } => {
                let guards = arms.iter().filter_map(|arm| arm.guard.as_ref());
                std::iter::once(&*value).chain(guards).for_each(|expr| self.mention(expr, &[], expr.span, &mut facts));
                After::Open(arms.iter_mut().flat_map(|arm| self.nested(&mut arm.body, facts.clone(), span)).collect())
            }
            StepKind::Leave { label, branch, value } => self.leave(*label, *branch, value.as_ref(), facts, done, span),
            StepKind::Loop { label, vars, body } => self.label_loop(*label, vars, body, facts, span),
            StepKind::Again { label, values } => self.again(*label, values, facts, done, span),
            // An observer is checked on its own.
            StepKind::Transition(_) => After::Here(facts),
            _ => self.plain(&mut step, facts),
        };
        done.push(step);
        after
    }

    /// A step that only mentions values, and whose blocks run any number of times.
    fn plain(&mut self, step: &mut Step, mut facts: Facts) -> After {
        let span = step.span;
        step.children_mut(&mut |child| match child {
            Child::Expr(expr) => self.mention_whole(expr, &mut facts),
            Child::Block(body) => {
                let ends = self.nested(body, facts.clone(), span);
                ends.iter().for_each(|end| {
                    self.check_unchanged(&facts, &end.facts, "a loop, which may run any number of times")
                });
            }
        });
        if matches!(step.kind, StepKind::Trap(_) | StepKind::Diverge(_)) {
            After::Open(Vec::new())
        } else {
            After::Here(facts)
        }
    }

    pub(super) fn mention_whole(&mut self, expr: &Expr, facts: &mut Facts) {
        self.mention(expr, &[], expr.span, facts);
    }

    /// Reports each obligation that was owed at `entry` and has been consumed or advanced since.
    pub(super) fn check_unchanged(&mut self, entry: &Facts, now: &Facts, scope: &str) {
        for (id, before) in entry.iter().filter(|(_, fact)| !fact.spent) {
            let Some(fact) = now.get(id).filter(|fact| fact.changed.0 != before.changed.0) else { continue };
            let message =
                format!("this consumes the obligation {} of a value from outside {scope}", before.standing.words());
            let help = "consume it afterwards, or on a path that then leaves for good";
            self.report(
                Diagnostic::error("KORU032", fact.changed.1, message, help).note(before.changed.1, "it is issued here"),
            );
        }
    }

    /// Makes one path of `ends`, of which there is at least one. What some have consumed, the others discharge.
    pub(super) fn join(&mut self, mut ends: Vec<End>, at: Span) -> Facts {
        let mut joined = ends[0].facts.clone();
        for (id, fact) in ends[1..].iter().flat_map(|end| &end.facts) {
            let known = joined.entry(*id).or_insert_with(|| fact.clone());
            if (fact.spent, fact.changed.0) > (known.spent, known.changed.0) {
                *known = fact.clone();
            }
        }
        for end in &mut ends {
            let spent = end.facts.keys().copied().filter(|id| joined[id].spent).collect();
            self.discharge_all(end, spent);
        }
        for (id, fact) in &mut joined {
            let Some(other) = ends.iter().filter_map(|end| end.facts.get(id)).find(|other| !other.agrees(fact)) else {
                continue;
            };
            let states = format!("{} on one path and {} on another", other.standing.words(), fact.standing.words());
            let message = format!("paths join here, but {} is {states}", self.value_words(&fact.place));
            let fault = Diagnostic::error(
                "KORU030",
                at,
                message,
                "leave it in one state on all of them, or move this step into the arms",
            );
            self.report(fault.note(fact.changed.1, "it advances here"));
            *fact = Rc::new(Fact { settled: true, ..(**fact).clone() });
        }
        joined
    }
}

fn agree(ends: &[End]) -> bool {
    let first = &ends[0].facts;
    let agrees =
        |facts: &Facts| facts.len() == first.len() && facts.values().zip(first.values()).all(|(a, b)| a.agrees(b));
    ends[1..].iter().all(|end| agrees(&end.facts))
}
