//! Decides from how many rounds on a dispatch pays for its call. The worse x86-64's baseline vectors do at a loop, the
//! sooner that is. Each figure is where loops of its kind were measured to break even, rounded up.

use super::flatten::guards_memory_or_extreme;
use super::proof::may_fault;
use super::vectorizes;
use crate::ir::{Comparison, Expr, For, Op, Step, StepKind, any_expr, any_step, each_expr, each_step};
use crate::optimize::exprs::{Build, as_op, count, int_constant, int_type, same};

/// The baseline has nothing for a quotient, or for a product or comparison of 64 bits.
const WITH_MISSING_OPERATION: usize = 16;
/// It is slow at the product or the lesser of 32-bit values, and branches to touch memory under a guard.
const WITH_SLOW_OPERATION: usize = 32;
/// One of its vectors holds only two totals of 64 bits.
const WITH_WIDE_TOTAL: usize = 48;
const OTHERWISE: usize = 128;
/// One round of the wider loop already takes 128 bytes.
const WITH_ONLY_BYTES: usize = 512;

/// `indices` are those that cannot fail.
pub fn shortest_dispatched(each: &For, indices: &[Expr]) -> usize {
    // A bounds check leaves a whole round of the wider loop to scalar code, and a product of lanes is slow to finish.
    let is_checked = |expr: &Expr| matches!(as_op(expr), Some((Op::Index, _))) && may_fault(expr, indices);
    if any_expr(&each.body, is_checked) || any_step(&each.body, keeps_product) {
        return OTHERWISE;
    }
    let mut shortest = WITH_ONLY_BYTES;
    each_step(&each.body, &mut |step| shortest = shortest.min(for_step(step)));
    each_expr(&each.body, &mut |expr| shortest = shortest.min(for_operation(expr)));
    shortest
}

fn keeps_product(step: &Step) -> bool {
    let StepKind::Set { place, value } = &step.kind else { return false };
    matches!(as_op(value), Some((Op::Mul | Op::WrapMul, factors)) if factors.iter().any(|it| same(it, place)))
}

fn for_step(step: &Step) -> usize {
    match &step.kind {
        StepKind::Set { place, .. } if bits(place) >= 64 => WITH_WIDE_TOTAL,
        _ if guards_memory_or_extreme(step) => WITH_SLOW_OPERATION,
        StepKind::Set { place, .. } if bits(place) != 8 => OTHERWISE,
        _ => usize::MAX,
    }
}

fn for_operation(expr: &Expr) -> usize {
    let Some((op, [left, right])) = as_op(expr) else { return usize::MAX };
    let is_shift = |by: &Expr, off: i128| int_constant(by).is_some_and(|by| by.saturating_add(off).count_ones() == 1);
    let is_short = |factor: &Expr| matches!(as_op(factor), Some((Op::Cast | Op::Convert, [from])) if bits(from) <= 16);
    let is_cheap = |factor: &Expr| is_short(factor) || (-1..=1).any(|off| is_shift(factor, off));
    match (op, bits(left)) {
        (Op::Mul | Op::WrapMul, _) if is_cheap(left) || is_cheap(right) => usize::MAX,
        (Op::Mul | Op::WrapMul, 64..) => WITH_MISSING_OPERATION,
        (Op::Div | Op::Rem | Op::DivFloor | Op::Mod, 1..) if !is_shift(right, 0) => WITH_MISSING_OPERATION,
        (Op::Min | Op::Max | Op::Compare(_), 64..) => WITH_MISSING_OPERATION,
        (Op::Mul | Op::WrapMul | Op::Min | Op::Max, 32..) => WITH_SLOW_OPERATION,
        _ => usize::MAX,
    }
}

/// 0 for what is no integer.
fn bits(expr: &Expr) -> u32 {
    int_type(expr).map_or(0, |int| int.bits)
}

/// The condition that the build vectorizes at all, and that `length` is at least `shortest`.
pub fn is_long(length: &Expr, shortest: usize) -> Expr {
    vectorizes(length.span).and(&length.is(Comparison::Ge, &count(shortest, length.span)))
}

/// Whether `condition` has the shape of [`is_long`].
pub fn is_length_test(condition: &Expr) -> bool {
    let Some((Op::And, [build, length])) = as_op(condition) else { return false };
    matches!((as_op(build), as_op(length)), (Some((Op::Vectorizes, _)), Some((Op::Compare(Comparison::Ge), _))))
}
