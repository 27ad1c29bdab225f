//! The places where calls can still be inserted, and the discharges that go there.
//!
//! A gap stands in the flow as an empty scope with a label of its own.

use std::collections::HashMap;

use super::Walker;
use super::candidates::NoChoice;
use super::facts::{Fact, Facts, Tick};
use super::rust_exits::Detour;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Block, Event, Expr, ExprKind, LabelId, Program, Step, StepKind, Transition};
use crate::source::Span;

#[derive(Default)]
pub struct Gaps {
    steps: HashMap<LabelId, Block>,
    /// For the gap in each `abandoned` block: the flag of each of its discharges, latest issued first.
    flags: HashMap<LabelId, Vec<(Tick, Expr)>>,
    /// By the Rust code whose exits take them.
    pub detours: HashMap<*const ir::HostCode, Detour>,
}

#[derive(Clone)]
pub struct Gap {
    label: LabelId,
    /// The calls that control abandons after it, outermost first.
    crossed: Vec<Crossing>,
}

/// A call whose own discharges must come before those of the values that are older than it.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub started: Tick,
    pub before: LabelId,
    /// In the call's `abandoned` block.
    pub after: LabelId,
}

/// The end of a path that has not been joined to any other yet.
pub struct End {
    pub facts: Facts,
    pub gap: Gap,
}

impl Walker<'_, '_> {
    /// Puts a gap at the end of `block`.
    pub(super) fn gap_label(&mut self, block: &mut Block, span: Span) -> LabelId {
        let label = self.program.label();
        self.gaps.steps.insert(label, Block::new());
        block.push(Step::scope(label, Block::new(), span));
        label
    }

    pub(super) fn end(&mut self, facts: Facts, crossed: Vec<Crossing>, block: &mut Block, span: Span) -> End {
        End { facts, gap: Gap { label: self.gap_label(block, span), crossed } }
    }

    /// Discharges and forgets what was received since `floor`, except the obligations in `kept`.
    pub(super) fn close(&mut self, end: &mut End, floor: Tick, kept: &[Tick]) {
        let dies = |id: &Tick, fact: &Fact| fact.held_since >= floor && !kept.contains(id);
        let dying: Vec<_> = end.facts.iter().filter(|(id, fact)| dies(id, fact)).map(|(&id, _)| id).collect();
        self.discharge_all(end, dying);
        end.facts.retain(|id, _| *id < floor || kept.contains(id));
    }

    /// Discharges those of `ids` that are due, latest issued first, and marks them all as spent.
    pub(super) fn discharge_all(&mut self, end: &mut End, mut ids: Vec<Tick>) {
        ids.sort_by_key(|id| std::cmp::Reverse(end.facts[id].changed.0));
        for id in ids {
            let fact = end.facts[&id].clone();
            if fact.is_due()
                && let Err(NoChoice { reason, help }) = self.discharge(&end.gap, &fact)
            {
                let message = format!("{} is never settled on some path, and {reason}", self.obligation_words(&fact));
                self.report(Diagnostic::error("KORU030", fact.changed.1, message, help));
            }
            if !fact.spent {
                self.spend(id, fact.changed.1, &mut end.facts);
            }
        }
    }

    pub(super) fn obligation_words(&self, fact: &Fact) -> String {
        format!("the obligation {} of this `{}`", fact.standing.words(), fact.place.ty)
    }

    pub(super) fn discharge(&mut self, gap: &Gap, fact: &Fact) -> Result<(), NoChoice> {
        let call = self.unit.consumers.discharge(self.program, self.tor, fact)?;
        let span = fact.changed.1;
        let transition = call.tor().filter(|_| self.is_observed()).map(|source| {
            let in_observer = self.program.observers.iter().any(|observer| observer.body == self.tor);
            let transition = Transition { source, event: Event::Return, payload: None, destination: None, in_observer };
            StepKind::Transition(transition).at(span)
        });
        let steps: Block = std::iter::once(call.at(span)).chain(transition).collect();
        let Some(crossing) = gap.crossed.iter().find(|crossing| crossing.started > fact.held_since) else {
            self.gaps.add(gap.label, steps);
            return Ok(());
        };
        // All paths that abandon the call share one block, so a flag says that one which owes this value was taken.
        let (flags, issued) = (self.gaps.flags.entry(crossing.after).or_default(), fact.changed.0);
        let at = flags.partition_point(|(other, _)| *other > issued);
        if flags.get(at).is_none_or(|(other, _)| *other != issued) {
            let mut declaring = Block::new();
            let due = self.program.keep("due", Expr::bool(false, span), &mut declaring);
            flags.insert(at, (issued, due.clone()));
            self.gaps.add(crossing.before, declaring);
            self.gaps.steps.entry(crossing.after).or_default().insert(at, Step::branch(due, steps, Block::new()));
        }
        let due = self.gaps.flags[&crossing.after][at].1.clone();
        self.gaps.add(gap.label, [Step::set(due, Expr::bool(true, span))]);
        Ok(())
    }

    fn is_observed(&self) -> bool {
        let is_opaque =
            [self.tor, self.program[self.tor].declared].iter().any(|&tor| self.program[tor].mark("opaque").is_some());
        !self.program.observers.is_empty() && !is_opaque
    }
}

impl Gaps {
    fn add(&mut self, gap: LabelId, steps: impl IntoIterator<Item = Step>) {
        self.steps.entry(gap).or_default().extend(steps);
    }

    /// Replaces each gap by its steps. What a jump carries is computed before the discharges in front of it.
    pub fn fill(&mut self, program: &mut Program, block: &mut Block) {
        let mut pending = Block::new();
        for mut step in std::mem::take(block) {
            if let StepKind::Scope { label, .. } = &step.kind
                && let Some(steps) = self.steps.remove(label)
            {
                pending.extend(steps);
                continue;
            }
            let is_jump = matches!(step.kind, StepKind::Leave { .. } | StepKind::Again { .. });
            step.children_mut(&mut |child| match child {
                ir::Child::Block(inner) => self.fill(program, inner),
                ir::Child::Expr(value) if is_jump && !pending.is_empty() && !is_fixed(program, value) => {
                    *value = program.keep("carried", value.clone(), block);
                }
                ir::Child::Expr(_) => {}
            });
            block.append(&mut pending);
            block.push(step);
        }
        block.append(&mut pending);
    }
}

/// Whether no discharge can change `value`.
fn is_fixed(program: &Program, value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Const(_)) || value.as_local().is_some_and(|local| !program[local].cell)
}
