//! Takes the branches out of a loop body that reads or writes memory, or keeps an extreme, under a guard. A back end may not touch an element
//! that the program does not, so it would use masked instructions, which are slow or missing.
//!
//! ```text
//! if a[i] > 0 { b[i] = b[i] + 1 }
//!
//! let taken = a[i] > 0; if taken { evaluate b[i] + 1 }; b[i] = select(taken, b[i] +% 1, b[i])
//! ```
//!
//! The `evaluate` keeps every fault in its place. A build without overflow checks finds that it does nothing.

use super::proof::may_fault;
use super::total::{Total, select, total};
use crate::ir::{Block, Expr, Op, Program, Step, StepKind, any_expr, any_step};
use crate::optimize::exprs::{Build, as_op, int_type, is_atom, is_plain, same};

/// Tells whether it did. `indices` are those that cannot fail.
pub fn flatten(program: &mut Program, body: &mut Block, indices: &[Expr]) -> bool {
    if !any_step(body, guards_memory_or_extreme) && !any_expr(body, skips_memory) {
        return false;
    }
    let mut flattener = Flattener { program, indices, steps: Block::new() };
    flattener.block(body, None).map(|()| *body = flattener.steps).is_some()
}

fn is_index(expr: &Expr) -> bool {
    matches!(as_op(expr), Some((Op::Index, _)))
}

pub fn guards_memory_or_extreme(step: &Step) -> bool {
    let StepKind::If { cases, otherwise } = &step.kind else { return false };
    cases
        .iter()
        .map(|case| &case.body)
        .chain([otherwise])
        .any(|branch| any_expr(branch, is_index) || any_step(branch, keeps_extreme))
        || cases.iter().skip(1).any(|case| case.condition.any(&mut is_index))
}

fn keeps_extreme(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Set { place, value } if running_extreme(place, value).is_some())
}

/// If `value` is the lesser or greater of the integer `place` and a candidate: the operation, and the candidate.
fn running_extreme<'e>(place: &Expr, value: &'e Expr) -> Option<(&'e Op, &'e Expr)> {
    int_type(place)
        .filter(|int| int.bits <= 64 && !int.size || !int.signed && matches!(as_op(value), Some((Op::Max, _))))?;
    match as_op(value)? {
        (op @ (Op::Min | Op::Max), [old, candidate] | [candidate, old]) if same(old, place) => Some((op, candidate)),
        _ => None,
    }
}

/// What a guarded write leaves in `place`. An extreme stays one, which is the only form that back ends vectorize.
fn guarded(place: &Expr, value: Expr, path: &Expr) -> Expr {
    let Some(((op, candidate), int)) = running_extreme(place, &value).zip(int_type(place)) else {
        return select(path, value, place.clone());
    };
    let neutral = place.number(if matches!(op, Op::Max) { int.min() } else { int.max() as i128 });
    place.with(op.clone(), &select(path, candidate.clone(), neutral))
}

fn skips_memory(expr: &Expr) -> bool {
    matches!(as_op(expr), Some((Op::And | Op::Or | Op::If, [_, later @ ..])) if later.iter().any(|part| part.any(&mut is_index)))
}

struct Flattener<'a> {
    program: &'a mut Program,
    indices: &'a [Expr],
    steps: Block,
}

impl Flattener<'_> {
    /// `path` is the condition under which `block` runs, if it does not always.
    fn block(&mut self, block: &[Step], path: Option<&Expr>) -> Option<()> {
        block.iter().try_for_each(|step| self.step(step, path))
    }

    fn step(&mut self, step: &Step, path: Option<&Expr>) -> Option<()> {
        match &step.kind {
            StepKind::Let { local, value } if !self.program[*local].named => {
                let value = self.value(value, path)?;
                self.steps.push(Step::bind(*local, value));
            }
            StepKind::Set { place, value } if place.ty.is_scalar() => {
                let (value, place) = (self.value(value, path)?, self.value(place, path)?);
                let value = path.iter().fold(value, |value, path| guarded(&place, value, path));
                self.steps.push(Step::set(place, value));
            }
            StepKind::Eval(value) => _ = self.value(value, path)?,
            StepKind::If { cases, otherwise } => {
                let mut rest = path.cloned();
                for case in cases {
                    let holds = self.value(&case.condition, rest.as_ref())?;
                    let holds = self.program.keep("holds", holds, &mut self.steps);
                    let taken = self.both(rest.as_ref(), holds.clone());
                    rest = Some(self.both(rest.as_ref(), holds.negated()));
                    self.block(&case.body, Some(&taken))?;
                }
                self.block(otherwise, rest.as_ref())?;
            }
            _ => return None,
        }
        Some(())
    }

    fn both(&mut self, path: Option<&Expr>, condition: Expr) -> Expr {
        let both = path.iter().fold(condition, |condition, path| path.with(Op::BitAnd, &condition));
        if is_atom(&both) { both } else { self.program.keep("taken", both, &mut self.steps) }
    }

    /// Pushes the step that keeps the faults of `value`, and gives what computes it without any.
    fn value(&mut self, value: &Expr, path: Option<&Expr>) -> Option<Expr> {
        let leaf =
            |leaf: &Expr| -> Total { if leaf.has_host() || !is_plain(&leaf.ty) { Err("") } else { Ok(leaf.clone()) } };
        let total = total(value, self.indices, &leaf).ok()?;
        if value.any(&mut |part| may_fault(part, self.indices)) {
            let check = StepKind::Eval(value.clone()).at(value.span);
            self.steps
                .push(path.iter().fold(check, |check, &path| Step::branch(path.clone(), vec![check], Block::new())));
        }
        Some(total)
    }
}
