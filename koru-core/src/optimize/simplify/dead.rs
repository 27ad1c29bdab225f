//! Removes work whose result nothing reads. Whatever might fault is still evaluated.

use crate::ir::{Block, Expr, LocalId, Over, Program, Step, StepKind};
use crate::optimize::exprs::{is_total, take};
use crate::optimize::usage::Usage;

/// The locals in `read_later` are those that something besides `steps` reads.
pub fn remove_dead(program: &Program, steps: &mut Block, read_later: &[LocalId]) {
    let usage = Usage::of(program, steps);
    Sweeper { program, usage, read_later, kept: Vec::new() }.block(steps);
}

struct Sweeper<'a> {
    program: &'a Program,
    usage: Usage,
    read_later: &'a [LocalId],
    /// The locals that a remaining `Set` writes. In a loop, their last read may go after that was passed.
    kept: Vec<LocalId>,
}

impl Sweeper<'_> {
    /// Goes backwards, so that removing one step frees those that it read.
    fn block(&mut self, block: &mut Block) {
        for mut step in std::mem::take(block).into_iter().rev() {
            step.each_block_mut(|inner| self.block(inner));
            if let Some(value) = self.unused_value(&mut step) {
                step.kind = StepKind::Eval(value);
            }
            if does_nothing(&step) {
                step.each_root_mut(|expr| self.usage.forget(expr));
            } else {
                block.push(step);
            }
        }
        block.reverse();
    }

    /// Takes the value out of a step that stores it where nothing reads it.
    fn unused_value(&mut self, step: &mut Step) -> Option<Expr> {
        match &mut step.kind {
            StepKind::Let { local, value } if self.is_unused(*local, value) && !self.kept.contains(local) => {
                Some(take(value))
            }
            StepKind::Set { place, value } => {
                let local = place.as_local()?;
                if self.is_unused(local, value) {
                    return Some(take(value));
                }
                if !self.kept.contains(&local) {
                    self.kept.push(local);
                }
                None
            }
            _ => None,
        }
    }

    /// Rust code may need the local's type to infer its own.
    fn is_unused(&self, local: LocalId, value: &Expr) -> bool {
        self.usage.get(local).reads == 0
            && self.usage.is_free(self.program, local)
            && !self.read_later.contains(&local)
            && !value.any(&mut |part| part.ty.has_host())
    }
}

fn does_nothing(step: &Step) -> bool {
    match &step.kind {
        StepKind::Eval(value) => is_total(value),
        StepKind::If { cases, otherwise } => {
            otherwise.is_empty() && cases.iter().all(|case| case.body.is_empty() && is_total(&case.condition))
        }
        StepKind::For(each) if each.body.is_empty() && each.keep.as_ref().is_none_or(is_total) => match &each.over {
            Over::Range(start, end) => is_total(start) && is_total(end),
            Over::Items(items) => is_total(items),
            Over::Iterator(_) => false,
        },
        StepKind::Scope { body, then, .. } => body.is_empty() && then.arms.is_empty() && then.result.is_none(),
        _ => false,
    }
}
