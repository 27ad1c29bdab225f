//! Removes a buffer that only holds, for one loop, what can be computed again from a range or a slice. `reverse` has one.
//!
//! ```text
//! let buffer = []; for x in a { push(buffer, x & 3) }; for y in buffer, backwards { f(y) }
//!
//! for x in a, backwards { let y = x & 3; f(y) }
//! ```

use super::{at, is_indexable};
use crate::ir::{Block, Change, Expr, For, Op, Over, Program, Step, StepKind, each_expr};
use crate::optimize::exprs::{as_op, is_total, same};
use crate::optimize::usage::Usage;
use crate::source::Span;

/// Calls `removed` with the place of each loop that lost its buffer.
pub fn remove_buffers(program: &Program, block: &mut Block, removed: &mut impl FnMut(Span)) {
    for step in block.iter_mut() {
        step.each_block_mut(|inner| remove_buffers(program, inner, removed));
    }
    let mut first = 0;
    while first < block.len() {
        if let Some(joined) = joined(program, &block[first..]) {
            removed(joined.span);
            block.splice(first..first + 3, [joined]);
        }
        first += 1;
    }
}

/// The loop that stands for the first three of `steps`, which run to the end of their block.
fn joined(program: &Program, steps: &[Step]) -> Option<Step> {
    let [Step { kind: StepKind::Let { local, value: empty }, .. }, filling, draining, ..] = steps else { return None };
    let (StepKind::For(fill), StepKind::For(drain)) = (&filling.kind, &draining.kind) else { return None };
    let (Step { kind: StepKind::Collect { place, change: Change::Push(pushed) }, .. }, lets) =
        fill.body.split_last()?
    else {
        return None;
    };
    let is_buffer = matches!(as_op(empty), Some((Op::Empty, _)))
        && place.as_local() == Some(*local)
        && matches!(&drain.over, Over::Items(items) if same(items, place))
        && pushed.ty == program[drain.item].ty;
    let only_computes = fill.keep.is_none()
        && is_indexable(program, fill)
        && is_total(pushed)
        && lets.iter().all(|step| matches!(&step.kind, StepKind::Let { value, .. } if is_total(value)));
    if !is_buffer || !only_computes || Usage::of(program, steps).get(*local).reads != 2 {
        return None;
    }
    let (usage, mut is_stable) = (Usage::of(program, std::slice::from_ref(draining)), true);
    each_expr(std::slice::from_ref(filling), &mut |expr: &Expr| {
        is_stable &= same(expr, place) || usage.is_stable(expr)
    });
    let body = [lets, &[Step::bind(drain.item, pushed.clone())], &drain.body].concat();
    let (over, keep, reverse) = (fill.over.clone(), drain.keep.clone(), fill.reverse != drain.reverse);
    is_stable.then(|| at(For { item: fill.item, over, reverse, keep, body, parallel: false }, draining.span))
}
