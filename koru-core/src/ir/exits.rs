//! Where control can go from a block.

use std::collections::{HashMap, HashSet};

use super::{Child, Expr, ExprKind, HostExit, LabelId, Step, StepKind};
use crate::source::Span;

/// The ways in which control can get out of a block.
#[derive(Debug, Default)]
pub struct Exits {
    /// Where it can run out of steps: the last step of one such path.
    pub runs_out: Option<Span>,
    /// The labels around it that it can leave, and in which branch.
    pub leaves: HashSet<(LabelId, Option<usize>)>,
    /// The loops around it that it can start again.
    pub repeats: HashSet<LabelId>,
    /// It can leave the Rust function, by `?` or `return`.
    pub returns: bool,
}

/// The exits of the labelled steps seen so far. It lets nested blocks be asked about from the inside out in linear
/// time, as long as those steps do not change.
#[derive(Default)]
pub struct KnownExits(HashMap<LabelId, Exits>);

impl KnownExits {
    pub fn of(&mut self, block: &[Step], start: Span) -> Exits {
        Exits::with(block, start, Some(self))
    }
}

impl Exits {
    /// Decided on the shape of `block`, not on values. An empty block runs out at `start`.
    pub fn of(block: &[Step], start: Span) -> Exits {
        Exits::with(block, start, None)
    }

    fn with(block: &[Step], start: Span, mut known: Option<&mut KnownExits>) -> Exits {
        let mut exits = Exits::default();
        exits.runs_out = exits.block(block, start, &mut known);
        exits
    }

    fn block(&mut self, block: &[Step], start: Span, known: &mut Option<&mut KnownExits>) -> Option<Span> {
        block.iter().try_fold(start, |_, step| match known.as_deref_mut().zip(label_of(step)) {
            Some((known, label)) => self.labelled(step, label, known),
            None => self.step(step, known),
        })
    }

    fn labelled(&mut self, step: &Step, label: LabelId, known: &mut KnownExits) -> Option<Span> {
        let own = known.0.remove(&label).unwrap_or_else(|| {
            let mut own = Exits::default();
            own.runs_out = own.step(step, &mut Some(&mut *known));
            own
        });
        self.leaves.extend(&own.leaves);
        self.repeats.extend(&own.repeats);
        self.returns |= own.returns;
        known.0.entry(label).or_insert(own).runs_out
    }

    fn step(&mut self, step: &Step, known: &mut Option<&mut KnownExits>) -> Option<Span> {
        let mut ends = Vec::new();
        step.children(&mut |child| match child {
            Child::Block(block) => ends.push(self.block(block, step.span, known)),
            Child::Expr(expr) => self.expr(expr),
        });
        let first = |ends: &[Option<Span>]| ends.iter().find_map(|&end| end);
        match &step.kind {
            StepKind::Leave { label, branch, .. } => {
                self.leaves.insert((*label, *branch));
                None
            }
            StepKind::Again { label, .. } => {
                self.repeats.insert(*label);
                None
            }
            StepKind::Trap(_) | StepKind::Diverge(_) => None,
            StepKind::Loop { label, .. } => {
                self.repeats.remove(label);
                first(&ends)
            }
            StepKind::Scope { label, then, .. } => {
                (0..then.arms.len()).for_each(|branch| _ = self.leaves.remove(&(*label, Some(branch))));
                let left = self.leaves.remove(&(*label, None));
                first(&ends).or(left.then_some(step.span))
            }
            StepKind::Call(call) => {
                for arm in call.pulses.iter().flatten() {
                    self.leaves.retain(|(label, _)| *label != arm.label);
                }
                let arms = &ends[ends.len() - call.then.arms.len()..];
                first(arms).or((arms.is_empty() || call.then.may_skip).then_some(step.span))
            }
            StepKind::If { .. } | StepKind::Match { .. } => first(&ends),
            StepKind::Dispatch(_) | StepKind::Comptime { .. } | StepKind::Residue(_) => first(&ends),
            _ => Some(step.span),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        expr.any(&mut |expr| {
            match if let ExprKind::Host(code, _) = &expr.kind { code.exit } else { None } {
                Some(HostExit::Function) => self.returns = true,
                Some(HostExit::Tor(label, branch)) => _ = self.leaves.insert((label, branch)),
                None => {}
            }
            false
        });
    }
}

fn label_of(step: &Step) -> Option<LabelId> {
    match &step.kind {
        StepKind::Scope { label, .. } | StepKind::Loop { label, .. } => Some(*label),
        StepKind::Call(call) => call.pulses.iter().flatten().next().map(|arm| arm.label),
        _ => None,
    }
}
