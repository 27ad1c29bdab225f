//! The loop passes. An inner loop is done before the one around it.
//!
//! First a loop loses the buffer ([`unbuffer`]) and the tests ([`trim`], [`counters`]) that its bounds can stand for.
//!
//! A loop that can stop early, or that seeks an extreme, becomes a [`scan`]. Any other may get a [`fast`] version,
//! behind a test that settles its checks in advance ([`proof`]). There a remainder guard becomes a [`stride`], and if
//! [`vector`] finds that wider vectors would pay, the loop is dispatched, and fitted to lanes by [`tally`], [`windows`]
//! and [`flatten`]. It runs so from the [`length`] at which that pays. Only an innermost loop is copied; those around it
//! are split by its length ([`nest`]).

mod affine;
mod counted;
mod counters;
mod exit;
mod fast;
mod flatten;
mod induction;
mod intervals;
mod length;
mod nest;
mod opaque;
mod probe;
mod proof;
mod sample;
mod scan;
mod stretch;
mod stride;
mod tally;
mod total;
mod trim;
mod unbuffer;
mod vector;
mod windows;

pub use length::is_length_test;
pub use opaque::{Seek, is_name};

use super::Notes;
use super::exprs::{Build, as_op, borrows_temporary, choose, count, int_constant, is_atom, is_plain, is_total, take};
use super::simplify::{remove_dead, simplify};
use super::usage::{Round, is_loop};
use crate::hygiene::separate_names;
use crate::ir::{
    Block, Case, Comparison, Expr, Flow, For, LocalId, Op, Over, Program, Step, StepKind, Type, any_expr, each_step,
    fresh_copy, replace_steps, size,
};
use crate::source::{Sources, Span};

/// The largest body, in steps and expressions, that is copied.
const LARGEST_COPIED: usize = 600;
/// A loop with a constant length up to this is left for the back end to unroll.
const LONGEST_UNROLLED: i128 = 16;

/// `shared` are the flow's in-place parameters.
pub fn improve(program: &mut Program, flow: &mut Flow, shared: &[LocalId], sources: &Sources, notes: &mut Notes) {
    let (mut changed, home, steps) = (false, flow.span.source, &mut flow.steps);
    let mut remark = |span: Span, remark: &str| match span.source == home {
        true => notes.add(format!("loop at line {}: {remark}", sources.position(span).line)),
        false => notes.add(format!("loop from another file or block: {remark}")),
    };
    unbuffer::remove_buffers(program, steps, &mut |span| remark(span, "it reads its source, and needs no buffer"));
    replace_steps(steps, &mut |step, out| {
        let (span, mut improved) = (step.span, Block::new());
        let mut report = match step.kind {
            StepKind::For(each) => improve_for(program, *each, span, &mut improved),
            StepKind::Loop { .. } => improve_label_loop(program, step, &mut improved),
            _ => return out.push(step),
        };
        if !report.is_vectorized && nest::dispatch_once(program, &mut improved) {
            report.applied.push("the dispatch of its inner loop is made once, around it");
            report.declined.retain(|line| !line.starts_with("no CPU dispatch"));
        }
        out.append(&mut improved);
        changed |= !report.applied.is_empty();
        report
            .applied
            .into_iter()
            .chain(report.declined.iter().map(String::as_str))
            .for_each(|line| remark(span, line));
    });
    if changed {
        remove_dead(program, steps, shared);
    }
    // The passes write a loop's bounds into its body.
    if any_expr(steps, |expr| expr.as_local().is_some_and(|local| program[local].named)) {
        separate_names(program, flow);
    }
}

/// What became of one loop.
#[derive(Default)]
struct Report {
    applied: Vec<&'static str>,
    declined: Vec<String>,
    is_vectorized: bool,
    is_strided: bool,
}

impl Report {
    fn decline(&mut self, what: &str, reason: &str) {
        self.declined.push(format!("no {what}: {reason}"));
    }
}

/// A label loop is rewritten as a `for` only where that leads somewhere, since it is as fast as a `while` already.
fn improve_label_loop(program: &mut Program, step: Step, out: &mut Block) -> Report {
    let mut report = Report::default();
    let mut improve = |program: &mut Program, mut each: For, carried: &[LocalId], out: &mut Block| {
        let outer = Round::of(program, &each.body, None);
        let kept: Vec<_> =
            outer.usage.written().filter(|&local| outer.carries(local)).chain(carried.to_vec()).collect();
        simplify(program, &mut each.body, &kept);
        report = improve_for(program, each, step.span, out);
    };
    match counted::as_for(program, &step, &mut improve) {
        Ok(steps) if report.is_vectorized => {
            report.applied.insert(0, "it counts its rounds, so it is a `for`");
            out.push(Step::branch(vectorizes(step.span), steps, vec![step]));
            return report;
        }
        Ok(_) => report.applied.clear(),
        Err(reason) => report.decline("CPU dispatch", reason),
    }
    out.push(step);
    report
}

fn improve_for(program: &mut Program, mut each: For, span: Span, out: &mut Block) -> Report {
    let mut report = Report::default();
    if is_unrolled(&each) {
        report.decline("CPU dispatch", "it is short");
        out.push(at(each, span));
        return report;
    }
    settle_source(program, &mut each, out);
    let ending = trim::count_in_advance(program, &mut each, span, out);
    let counted = counters::follow_position(program, &mut each, out);
    let stop = exit::stop_directly(program, &mut each);
    let mut steps = Block::new();
    let known = stop.as_ref().and_then(|(_, keep)| exit::known_flag(program, &each, keep));
    match scan::scan_in_chunks(program, &mut each, known, span) {
        Ok(scan) => {
            report.applied.push("it scans in chunks, under CPU dispatch");
            report.is_vectorized = true;
            steps = scan;
        }
        Err(_) if Seek::of(&each).is_some() => {
            report.applied.push("it scans in chunks up to its first hit, if rustc finds that it reads plain numbers");
            steps.push(at(each, span));
        }
        Err(reason) => {
            reason.into_iter().for_each(|reason| report.decline("chunked scan", reason));
            fast::add_fast_version(program, each, span, &mut report, &mut steps);
        }
    }
    match stop {
        Some((label, keep)) => {
            report.applied.insert(0, "`keep:` is a direct exit");
            out.push(Step::branch(keep, vec![Step::scope(label, steps, span)], Block::new()));
        }
        None => out.append(&mut steps),
    }
    out.extend(counted);
    if let Some(ending) = ending {
        report.applied.insert(0, "the rounds that it skips or never reaches are cut from its range");
        out.extend(ending);
    }
    report
}

/// Evaluates the bounds or the items before the loop, so that the passes may read them as often as they like.
fn settle_source(program: &mut Program, each: &mut For, out: &mut Block) {
    let round = Round::of(program, &each.body, None);
    match &mut each.over {
        Over::Range(start, end) => {
            let end_runs_rust = end.has_host();
            for bound in [start, end] {
                let is_length = matches!(as_op(bound), Some((Op::Len, [whole])) if whole.as_local().is_some());
                let may_change =
                    (is_length || bound.as_local().is_some()) && (end_runs_rust || !round.is_invariant(bound));
                if may_change || !(is_atom(bound) || is_length) {
                    *bound = program.keep("bound", take(bound), out);
                }
            }
        }
        Over::Items(items)
            if !(is_settled(items, &round) && is_total(items)) && is_plain(&items.ty) && !borrows_temporary(items) =>
        {
            if !matches!(items.ty, Type::Array(..)) {
                *items = program.keep("items", take(items), out);
            }
        }
        Over::Items(_) | Over::Iterator(_) => {}
    }
}

fn is_settled(items: &Expr, round: &Round) -> bool {
    items.root().is_some() && round.is_invariant(items)
}

fn at(each: For, span: Span) -> Step {
    StepKind::For(Box::new(each)).at(span)
}

/// The number of rounds, where the source is settled and Koru's own.
fn rounds(each: &For) -> Option<Expr> {
    match &each.over {
        Over::Range(start, end) if int_constant(start) == Some(0) => Some(end.clone()),
        Over::Range(start, end) => Some(choose(start.is(Comparison::Lt, end), end.minus(start), count(0, end.span))),
        Over::Items(items) => items.root().map(|_| items.length()),
        Over::Iterator(_) => None,
    }
}

fn is_unrolled(each: &For) -> bool {
    let length = match &each.over {
        Over::Range(start, end) => int_constant(end).zip(int_constant(start)).map(|(end, start)| end - start),
        Over::Items(items) => int_constant(&items.length()),
        Over::Iterator(_) => None,
    };
    length.is_some_and(|length| length <= LONGEST_UNROLLED)
}

/// Whether `body` holds no loop that stays one, and only Rust that may be written twice.
fn is_copyable_body(body: &[Step]) -> bool {
    let mut is_copyable = size(body) <= LARGEST_COPIED;
    each_step(body, &mut |step| {
        is_copyable &= !is_loop(step) || matches!(&step.kind, StepKind::For(inner) if is_unrolled(inner));
        step.each_root(|expr| is_copyable = is_copyable && super::rust::is_formula(expr));
    });
    is_copyable
}

fn is_copyable(program: &Program, each: &For) -> bool {
    each.keep.is_none() && is_indexable(program, each) && is_copyable_body(&each.body)
}

/// Whether the item of any round can be had from the round's number.
fn is_indexable(program: &Program, each: &For) -> bool {
    match &each.over {
        Over::Range(..) => true,
        Over::Items(items) => {
            is_settled(items, &Round::of(program, &each.body, None)) && items.ty.element().is_some() && is_total(items)
        }
        Over::Iterator(_) => false,
    }
}

fn vectorizes(span: Span) -> Expr {
    Expr::op(Op::Vectorizes, Vec::new(), Type::Bool, span)
}

/// The case of an `If` that has no other, and no `otherwise`.
fn only_case(step: &Step) -> Option<&Case> {
    match &step.kind {
        StepKind::If { cases, otherwise } if cases.len() == 1 && otherwise.is_empty() => cases.first(),
        _ => None,
    }
}

/// `each` without its body and its `keep:`.
fn shell(each: &For) -> For {
    For { over: each.over.clone(), keep: None, body: Block::new(), ..*each }
}

/// A copy of `each` in which every local and label is fresh.
fn fresh_for(program: &mut Program, each: &For, span: Span) -> For {
    match fresh_copy(program, &[at(each.clone(), span)]).pop().map(|step| step.kind) {
        Some(StepKind::For(copy)) => *copy,
        _ => unreachable!("a copy of a loop is a loop"),
    }
}
