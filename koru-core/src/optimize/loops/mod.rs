//! The loop passes. An inner loop is done before the one around it.
//!
//! A loop that can stop early, or that seeks an extreme, becomes a [`scan`]. Any other may get a fast version, behind
//! a test that settles its checks in advance ([`proof`]); there a remainder guard becomes a [`stride`], and the loop
//! is dispatched if [`vector`] finds that wider vectors would pay. Only an innermost loop is ever copied, and once.

mod affine;
mod counted;
mod exit;
mod intervals;
mod probe;
mod proof;
mod scan;
mod stride;
mod vector;

use super::Notes;
use super::exprs::{Build, borrows_temporary, choose, count, int_constant, is_atom, is_plain, take};
use super::simplify::{remove_dead, simplify};
use super::usage::{Round, is_loop};
use crate::ir::{
    Block, Child, Comparison, Expr, For, LocalId, Over, Program, Step, StepKind, Type, any_step, each_step, fresh_copy,
    replace_steps, size,
};
use crate::source::Span;

/// The largest body, in steps and expressions, that is copied.
const LARGEST_COPIED: usize = 600;
/// A loop with a constant length up to this is left for the back end to unroll.
const LONGEST_UNROLLED: i128 = 16;

/// `shared` are the flow's in-place parameters.
pub fn improve(program: &mut Program, steps: &mut Block, shared: &[LocalId], notes: &mut Notes) {
    let mut changed = false;
    replace_steps(steps, &mut |step, out| {
        let (name, report) = match step.kind {
            StepKind::For(each) => {
                (format!("the loop over `{}`", program[each.item].name), improve_for(program, *each, step.span, out))
            }
            StepKind::Loop { ref vars, .. } => {
                let names: Vec<_> = vars.iter().map(|(var, _)| format!(" `{}`", program[*var].name)).collect();
                let with = if names.is_empty() { "" } else { " with" };
                (format!("the label loop{with}{}", names.join(",")), improve_label_loop(program, step, out))
            }
            _ => return out.push(step),
        };
        changed |= !report.applied.is_empty();
        let lines = report.applied.into_iter().map(String::from).chain(report.declined);
        lines.for_each(|line| notes.add(format!("{name}: {line}")));
    });
    if changed {
        remove_dead(program, steps, shared);
    }
}

/// What became of one loop.
#[derive(Default)]
struct Report {
    applied: Vec<&'static str>,
    declined: Vec<String>,
    is_vectorized: bool,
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
            out.extend(steps);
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
    let stop = exit::stop_directly(program, &mut each);
    let mut steps = Block::new();
    match scan::scan_in_chunks(program, &mut each, span) {
        Ok(scan) => {
            report.applied.push("it scans in chunks, under CPU dispatch");
            report.is_vectorized = true;
            steps = scan;
        }
        Err(reason) => {
            reason.into_iter().for_each(|reason| report.decline("chunked scan", reason));
            add_fast_version(program, each, span, &mut report, &mut steps);
        }
    }
    match stop {
        Some((label, keep)) => {
            report.applied.insert(0, "`keep:` is a direct exit");
            out.push(Step::branch(keep, vec![Step::scope(label, steps, span)], Block::new()));
        }
        None => out.append(&mut steps),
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
                let may_change = bound.as_local().is_some() && (end_runs_rust || !round.is_invariant(bound));
                if may_change || !is_atom(bound) {
                    *bound = program.keep("bound", take(bound), out);
                }
            }
        }
        Over::Items(items) if !is_settled(items, &round) && is_plain(&items.ty) && !borrows_temporary(items) => {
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

fn add_fast_version(program: &mut Program, mut each: For, span: Span, report: &mut Report, out: &mut Block) {
    if is_copyable(&each) {
        let mut fast = fresh_for(program, &each, span);
        let proof = proof::settle_checks(program, &mut fast);
        let (mut fast_report, mut steps) = (Report::default(), proof.windows);
        speed_up(program, fast, &proof.item_fits, span, &mut fast_report, &mut steps);
        // A bounds check costs a scalar loop no more than it costs one written by hand.
        let is_lean = !any_step(&each.body, |step| matches!(step.kind, StepKind::Print { .. }));
        if !fast_report.applied.is_empty() || proof.casts && is_lean {
            report.applied.extend(proof.casts.then_some("the range checks of its casts are settled before it"));
            report.applied.extend((!proof.indices.is_empty()).then_some("its bounds checks are settled before it"));
            report.applied.append(&mut fast_report.applied);
            report.declined.append(&mut fast_report.declined);
            report.is_vectorized = fast_report.is_vectorized;
            match proof.condition {
                Some(condition) => out.push(Step::branch(condition, steps, vec![at(each, span)])),
                None => out.append(&mut steps),
            }
        } else {
            report.declined.append(&mut fast_report.declined);
            out.push(at(each, span));
        }
    } else {
        intervals::drop_cast_checks(program, &mut each, u64::MAX);
        speed_up(program, each, &[], span, report, out);
    }
}

fn speed_up(
    program: &mut Program,
    mut each: For,
    item_fits: &[Type],
    span: Span,
    report: &mut Report,
    out: &mut Block,
) {
    let mut steps = Block::new();
    let stride = stride::step_over(program, &mut each, item_fits, &mut steps);
    match vector::obstacle(program, &each) {
        Some(reason) => {
            report.decline("CPU dispatch", reason);
            steps.push(at(each, span));
        }
        None => {
            report.applied.push("it runs under CPU dispatch");
            report.is_vectorized = true;
            let length = rounds(&each).map(|length| StepKind::Eval(length).at(span));
            steps.push(StepKind::Dispatch(length.into_iter().chain([at(each, span)]).collect()).at(span));
        }
    }
    match stride {
        Ok(is_entered) => {
            report.applied.insert(0, "its guard is a stride");
            out.push(Step::branch(is_entered, steps, Block::new()));
        }
        Err(reason) => {
            reason.into_iter().for_each(|reason| report.decline("stride", reason));
            out.append(&mut steps);
        }
    }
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
        step.children(&mut |child| {
            if let Child::Expr(expr) = child {
                is_copyable = is_copyable && super::rust::is_formula(expr);
            }
        });
    });
    is_copyable
}

fn is_copyable(each: &For) -> bool {
    matches!(each.over, Over::Range(..)) && each.keep.is_none() && is_copyable_body(&each.body)
}

/// A copy of `each` in which every local and label is fresh.
fn fresh_for(program: &mut Program, each: &For, span: Span) -> For {
    match fresh_copy(program, &[at(each.clone(), span)]).pop().map(|step| step.kind) {
        Some(StepKind::For(copy)) => *copy,
        _ => unreachable!("a copy of a loop is a loop"),
    }
}
