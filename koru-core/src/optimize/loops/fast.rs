//! Gives a loop a fast version, behind a test that it is right and worth a call.
//!
//! ```text
//! if its checks are settled {
//!     if it is long { dispatch { the loop, made fit for lanes } } else { the loop without those checks }
//! } else { the loop as it was }
//! ```

use super::induction::replace_products;
use super::length::{is_long, shortest_dispatched};
use super::proof::{Proof, settle_checks};
use super::sample::{SHORTEST_SAMPLED, guard_is_common};
use super::windows::through_windows;
use super::{
    Report, at, flatten, fresh_for, intervals, is_copyable, opaque, rounds, stride, tally, vector, vectorizes,
};
use crate::ir::{Block, Comparison, Expr, For, Op, Over, Program, Step, StepKind, Type, any_step, fresh_copy};
use crate::optimize::exprs::{Build, count};
use crate::source::Span;

pub fn add_fast_version(program: &mut Program, each: For, span: Span, report: &mut Report, out: &mut Block) {
    let Some(length) = rounds(&each).filter(|_| is_copyable(program, &each)) else {
        return improve_in_place(program, each, span, report, out);
    };
    let mut fast = fresh_for(program, &each, span);
    let own_indices = usize::from(matches!(fast.over, Over::Items(_)));
    index_items(program, &mut fast);
    let proof = settle_checks(program, &mut fast);
    let is_indexed = proof.indices.len() > own_indices;
    let (lean, limits) = (fast.clone(), ends_within_extents(&fast));
    let steps = speed_up(program, fast, &proof, span, report);
    // A cast's check costs a scalar loop something, but a bounds check no more than it costs one written by hand.
    let drops_casts = proof.casts && !any_step(&each.body, |step| matches!(step.kind, StepKind::Print { .. }));
    let (settled, plain) = (proof.condition.clone(), vec![at(each, span)]);
    if report.applied.is_empty() && !drops_casts {
        return out.extend(plain);
    }
    describe(&proof, is_indexed, report);
    if !report.is_vectorized {
        return out.extend(either(settled, steps, plain));
    }
    let shortest = shortest_dispatched(&lean, &proof.indices);
    let and_within = |first: Expr| limits.iter().fold(first, |all, limit| all.and(limit));
    let and_settled = |first: Expr| settled.iter().fold(first, |first, settled| first.and(settled));
    let is_sampled = and_settled(and_within(is_long(&length, SHORTEST_SAMPLED)));
    // A stride has no guard left.
    let sampled = guard_is_common(program, &lean, &proof.indices, is_sampled, span).filter(|_| !report.is_strided);
    let is_common = sampled.map(|(sampling, is_common)| {
        report.applied.push("its guarded steps are costly, so lanes are used only if samples often pass the guard");
        out.extend(sampling);
        is_common
    });
    out.extend(if drops_casts || is_indexed || report.is_strided {
        // A short loop gains from the proof too.
        let short = with_stride(program, lean, proof.highest_item, &mut Report::default(), |program, mut lean, _| {
            let mut steps = through_windows(program, &mut lean, &mut proof.indices.clone());
            steps.push(at(lean, span));
            steps
        });
        let pays = is_common.unwrap_or_else(|| and_within(is_long(&length, shortest)));
        let is_right =
            if drops_casts || report.is_strided { settled.clone() } else { Some(and_settled(vectorizes(span))) };
        either(is_right, vec![Step::branch(pays, steps, fresh_copy(program, &short))], plain)
    } else if is_common.is_some() {
        either(is_common, steps, plain)
    } else if proof.highest_item.is_some() {
        either(Some(and_settled(and_within(is_long(&length, shortest)))), steps, plain)
    } else {
        // The proof needs only a first round. An empty loop counts as long, so that a short one makes no more tests
        // than it would by hand.
        let is_long = and_within(is_long(&length.minus(&count(1, span)), shortest - 1));
        either(Some(is_long), either(Some(length.is(Comparison::Ne, &count(0, span))), steps, Block::new()), plain)
    });
}

/// The conditions under which the end of `each` can be cut to the length of each Rust sequence that it indexes.
fn ends_within_extents(each: &For) -> Vec<Expr> {
    let Over::Range(_, end) = &each.over else { return Vec::new() };
    opaque::extents(each).iter().map(|extent| end.is(Comparison::Le, extent)).collect()
}

fn either(condition: Option<Expr>, fast: Block, plain: Block) -> Block {
    match condition {
        Some(condition) => vec![Step::branch(condition, fast, plain)],
        None => fast,
    }
}

fn describe(proof: &Proof, is_indexed: bool, report: &mut Report) {
    let lines = [
        (proof.casts, "the range checks of its casts are settled before it"),
        (is_indexed && report.is_vectorized, "its bounds checks are settled before it"),
        (proof.divisions, "it divides in 32 bits"),
    ];
    report.applied.splice(..0, lines.into_iter().filter_map(|(is_true, line)| is_true.then_some(line)));
}

/// For a loop that cannot be written twice.
fn improve_in_place(program: &mut Program, mut each: For, span: Span, report: &mut Report, out: &mut Block) {
    intervals::use_intervals(program, &mut each, u64::MAX);
    out.extend(with_stride(program, each, None, report, |program, each, report| {
        let step = if is_dispatched(program, &each, report) { dispatch } else { |steps, _| steps };
        step(vec![at(each, span)], span)
    }));
}

fn speed_up(program: &mut Program, each: For, proof: &Proof, span: Span, report: &mut Report) -> Block {
    with_stride(program, each, proof.highest_item, report, |program, each, report| {
        if !is_dispatched(program, &each, report) {
            return vec![at(each, span)];
        }
        let mut is_flat = false;
        let mut lanes = |program: &mut Program, mut each: For| {
            let (mut indices, mut steps, extents) = (proof.indices.clone(), Block::new(), opaque::extents(&each));
            if let (Over::Range(_, end), [_, ..]) = (&mut each.over, &extents[..]) {
                *end = program.keep(
                    "end",
                    extents.iter().fold(end.clone(), |end, extent| end.with(Op::Min, extent)),
                    &mut steps,
                );
            }
            steps.extend(through_windows(program, &mut each, &mut indices));
            is_flat = flatten::flatten(program, &mut each.body, &indices);
            steps.extend(replace_products(program, &mut each));
            steps.push(at(each, span));
            steps
        };
        let tallies = tally::find(program, &each);
        let steps = if tallies.is_empty() {
            lanes(program, each)
        } else {
            tally::in_chunks(program, each, &tallies, span, lanes)
        };
        report.applied.extend(is_flat.then_some("its guards are branch-free"));
        report.applied.extend((!tallies.is_empty()).then_some("its sums run in narrow lanes"));
        dispatch(steps, span)
    })
}

/// `then` gives the steps for the loop, once its remainder guard, if it has one, is a stride.
fn with_stride(
    program: &mut Program,
    mut each: For,
    highest_item: Option<u64>,
    report: &mut Report,
    then: impl FnOnce(&mut Program, For, &mut Report) -> Block,
) -> Block {
    let mut steps = Block::new();
    let stride = stride::step_over(program, &mut each, highest_item.unwrap_or(u64::MAX), &mut steps);
    match stride {
        Ok(_) => {
            report.applied.push("its guard is a stride");
            report.is_strided = true;
        }
        Err(Some(reason)) => report.decline("stride", reason),
        Err(None) => {}
    }
    steps.extend(then(program, each, report));
    either(stride.ok(), steps, Block::new())
}

fn is_dispatched(program: &Program, each: &For, report: &mut Report) -> bool {
    match vector::obstacle(program, each) {
        Some(reason) => report.decline("CPU dispatch", reason),
        None => {
            report.applied.push("it runs under CPU dispatch");
            report.is_vectorized = true;
        }
    }
    report.is_vectorized
}

fn dispatch(steps: Block, span: Span) -> Block {
    vec![StepKind::Dispatch(steps).at(span)]
}

/// Turns a loop over settled items into one over their positions.
pub fn index_items(program: &mut Program, each: &mut For) {
    let Over::Items(items) = each.over.clone() else { return };
    let position = program.temporary("position", Type::USIZE, items.span);
    each.over = Over::Range(count(0, items.span), items.length());
    let element = items.clone().index(program.read(position, items.span));
    each.body.insert(0, Step::bind(std::mem::replace(&mut each.item, position), element));
}
