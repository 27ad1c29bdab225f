//! Splits evaluated steps into the part that is walked and the part that is left for run time.

use std::collections::HashMap;

use crate::ir::{Block, Child, Exits, Expr, LabelId, LocalId, Program, Step, StepKind, holds_rust};
use crate::source::Span;

/// Wraps the terminal continuations of `head`, a call or a labelled call, in `Residue` steps.
///
/// ```text
/// #again halve(n: 40)
/// | even h |> note(h) |> @again(n: h)      walked, since it jumps
/// | odd k |> report(k)                     residue
/// ```
pub fn mark_residue(head: &mut Step) {
    mark_inside(head, &mut Vec::new());
}

/// `loops` are the labels around `step` whose rounds are walked.
fn mark_inside(step: &mut Step, loops: &mut Vec<LabelId>) {
    match &mut step.kind {
        StepKind::Loop { label, body, .. } => {
            loops.push(*label);
            let head = body.iter().position(|step| !matches!(step.kind, StepKind::Let { .. }));
            mark_block(body, head.map_or(0, |at| at + 1), loops);
            loops.pop();
        }
        StepKind::Call(call) => call.then.arms.iter_mut().for_each(|arm| mark_block(&mut arm.body, 0, loops)),
        StepKind::Scope { body, then, .. } => {
            if !then.arms.iter().any(|arm| jumps(&arm.body, loops)) && jumps(body, loops) {
                mark_block(body, 0, loops);
            }
            then.arms.iter_mut().for_each(|arm| mark_block(&mut arm.body, 0, loops));
        }
        StepKind::If { .. } | StepKind::Match { .. } => step.each_block_mut(|block| mark_block(block, 0, loops)),
        _ => {}
    }
}

/// All that follows the last jump of `block`, and its first `walked` steps, is residue.
fn mark_block(block: &mut Block, walked: usize, loops: &mut Vec<LabelId>) {
    let last_jump = block.iter().rposition(|step| jumps(std::slice::from_ref(step), loops));
    let tail = block.split_off(last_jump.map_or(walked, |at| walked.max(at + 1)));
    if let Some(last) = block.last_mut() {
        mark_inside(last, loops);
    }
    if let Some(span) = tail.first().map(|first| first.span) {
        block.push(StepKind::Residue(tail).at(span));
    }
}

fn jumps(block: &[Step], loops: &[LabelId]) -> bool {
    !loops.is_empty() && Exits::of(block, Span::default()).repeats.iter().any(|label| loops.contains(label))
}

/// Takes apart evaluated steps once evaluation has stopped.
pub struct Remainder<'a> {
    pub program: &'a mut Program,
    /// The step that it stopped at, unless it ran them all.
    pub reached: Option<*const Step>,
    /// The literal of each local that is in scope there.
    pub literals: HashMap<LocalId, Expr>,
}

impl Remainder<'_> {
    /// What is left of `block`: a binding for each local in scope, the step that was reached, and all that follows it.
    pub fn of(mut self, mut block: Block) -> Block {
        self.block(&mut block).unwrap_or_else(|| block.iter_mut().flat_map(|step| self.bindings(step)).collect())
    }

    /// `None` if evaluation did not stop in `block`.
    fn block(&mut self, block: &mut Block) -> Option<Block> {
        let (at, inner) = block.iter_mut().enumerate().find_map(|(at, step)| Some((at, self.step(step)?)))?;
        let after = block.split_off(at + 1);
        let mut left: Block = block[..at].iter_mut().flat_map(|step| self.bindings(step)).collect();
        let goes_on = runs_out(&inner);
        left.extend(inner);
        left.extend(after.into_iter().filter(|_| goes_on));
        Some(left)
    }

    fn step(&mut self, step: &mut Step) -> Option<Block> {
        let span = step.span;
        if self.reached == Some(std::ptr::from_ref(step)) {
            return Some(vec![std::mem::replace(step, StepKind::Residue(Block::new()).at(span))]);
        }
        if let StepKind::Scope { label, body, then } = &mut step.kind
            && let Some(body) = self.block(body)
        {
            return Some(vec![StepKind::Scope { label: *label, body, then: std::mem::take(then) }.at(span)]);
        }
        let mut inner = None;
        step.children_mut(&mut |child| {
            if let (Child::Block(block), None) = (child, &inner) {
                inner = self.block(block);
            }
        });
        let inner = inner?;
        let left = self.bindings(step).into_iter().chain(inner).collect();
        Some(if matches!(step.kind, StepKind::Comptime { .. }) { left } else { enclosed(self.program, left, span) })
    }

    /// Binds the locals that `step` declares and that are still in scope.
    fn bindings(&mut self, step: &mut Step) -> Block {
        let mut bound = Block::new();
        if let StepKind::Comptime { body, .. } = &mut step.kind {
            bound.extend(body.iter_mut().flat_map(|step| self.bindings(step)));
        }
        step.declared_mut(&mut |local| {
            bound.extend(self.literals.remove(local).map(|literal| Step::bind(*local, literal)))
        });
        bound
    }
}

pub fn runs_out(block: &[Step]) -> bool {
    Exits::of(block, Span::default()).runs_out.is_some()
}

/// Steps that run `block` among other steps. Rust can tell where a block ends, by names and by drops.
pub fn enclosed(program: &mut Program, block: Block, span: Span) -> Block {
    let is_named = |step: &Step| matches!(step.kind, StepKind::Let { local, .. } if program[local].named);
    if (block.iter().any(is_named) || holds_rust(&block)) && runs_out(&block) {
        vec![Step::scope(program.label(), block, span)]
    } else {
        block
    }
}
