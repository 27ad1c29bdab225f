//! Computes a local that only counts the rounds from the loop's own position, which the other passes can follow.
//!
//! ```text
//! for x in a { s += x * b[at]; at +%= 1 }
//!
//! for i in 0..a.len { s += a[i] * b[at + i] }; at +%= a.len
//! ```

use super::fast::index_items;
use super::{is_indexable, rounds};
use crate::ir::{Block, Expr, For, Op, Over, Program, Step, StepKind, Type, any_expr, each_expr_mut};
use crate::optimize::exprs::{Build, as_op, count, int_constant, same};
use crate::optimize::usage::{Round, escapes};

/// The `usize` that `step` adds one to, if nothing else in the loop changes it.
pub fn counter_of<'s>(program: &Program, round: &Round, step: &'s Step) -> Option<&'s Expr> {
    let StepKind::Set { place, value } = &step.kind else { return None };
    let (local, Some((Op::WrapAdd, [old, by]))) = (place.as_local()?, as_op(value)) else { return None };
    let is_own = round.carries_by_one_write(program, local);
    (is_own && place.ty == Type::USIZE && same(old, place) && int_constant(by) == Some(1)).then_some(place)
}

/// Pushes what must precede `each`, and gives what must follow it.
pub fn follow_position(program: &mut Program, each: &mut For, before: &mut Block) -> Block {
    if !each.body.iter().any(|step| matches!(step.kind, StepKind::Set { .. })) {
        return Block::new();
    }
    let (round, mut after) = (Round::of(program, &each.body, [each.item]), Block::new());
    let counters: Vec<Expr> = each.body.iter().filter_map(|step| counter_of(program, &round, step)).cloned().collect();
    let Some(total) = rounds(each).filter(|_| !counters.is_empty() && is_indexable(program, each)) else {
        return after;
    };
    let runs_to_its_end = each.keep.is_none() && !escapes(&each.body, None);
    // Only a scan and a bounds check need to know. Otherwise a back end does better with the counter.
    let gains = !runs_to_its_end || any_expr(&each.body, |expr| matches!(as_op(expr), Some((Op::Index, _))));
    for counter in counters {
        match counter.as_local().is_some_and(|local| round.usage.get(local).reads > 1) {
            true if gains => replace_reads(program, each, &counter, before),
            true => continue,
            false => {}
        }
        if runs_to_its_end {
            each.body.retain(|step| !writes(step, &counter));
            after.push(Step::set(counter.clone(), counter.plus(&total)));
        }
    }
    after
}

fn writes(step: &Step, counter: &Expr) -> bool {
    matches!(&step.kind, StepKind::Set { place, .. } if same(place, counter))
}

fn replace_reads(program: &mut Program, each: &mut For, counter: &Expr, before: &mut Block) {
    index_items(program, each);
    let Over::Range(start, end) = &each.over else { return };
    let (item, one) = (program.read(each.item, counter.span), count(1, counter.span));
    let done = if each.reverse { end.minus(&item).minus(&one) } else { item.minus(start) };
    let mut now = program.keep("first", counter.clone(), before).plus(&done);
    for step in &mut each.body {
        if writes(step, counter) {
            now = now.plus(&one);
            continue;
        }
        each_expr_mut(std::slice::from_mut(step), &mut |expr| {
            if same(expr, counter) {
                *expr = now.clone();
            }
        });
    }
}
