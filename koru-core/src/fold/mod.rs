//! The fold: runs `[comptime]` code, and leaves literals in its place.
//!
//! ```text
//! cube(n: 2): a |> cube(n: a): b |> print.ln("{{ b:d }}")        print.ln("{{ 512:d }}")
//! ```
//!
//! [`residue`] walks the run-time code and finds the evaluated calls. For each, [`assemble`] turns the steps and the
//! tors that they reach into register [`code`], and the [`machine`] runs that.

mod assemble;
mod code;
mod evaluator;
mod failure;
mod fragments;
mod machine;
mod patterns;
mod remainder;
mod residue;
mod run;
mod shortcuts;
mod statics;

use std::collections::HashSet;

pub use evaluator::{Evaluation, Evaluator, Reached};
pub use failure::{Failed, Failure};
pub use run::{Run, run};

use crate::diagnostic::Diagnostic;
use crate::environment::Environment;
use crate::ir::{Body, CallGraph, Linkage, Mark, Program, Step, StepKind, TorId, any_step, called, each_step};
use crate::lower::Quotes;
use crate::source::Sources;

/// How deep fragments may lie in one another.
pub const FRAGMENT_DEPTH: usize = crate::limits::NESTING;

/// The mark of another block's proc, whose code stays there. No annotation can spell it.
pub const FOREIGN_PROC: &str = "foreign proc";

/// All that an evaluation may look at.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub program: &'a Program,
    pub quotes: &'a Quotes,
    pub environment: &'a dyn Environment,
    pub sources: &'a Sources,
}

pub fn fold(
    program: &mut Program,
    quotes: &Quotes,
    environment: &dyn Environment,
    sources: &Sources,
    faults: &mut Vec<Diagnostic>,
) {
    let mut folder = residue::Folder::new(quotes, environment, sources);
    let mut pending = run_time_roots(program);
    let mut seen: HashSet<TorId> = pending.iter().copied().collect();
    // Evaluation walks tors as they were written, so no body changes until all are folded.
    let mut folded = Vec::new();
    while let Some(tor) = pending.pop() {
        let Some(flow) = program[tor].flow() else { continue };
        let mut callees = called(&flow.steps);
        if any_step(&flow.steps, |step| is_evaluated(program, step)) {
            let mut flow = flow.clone();
            let found = folder.flow(program, &mut flow);
            callees = called(&flow.steps);
            // The tor's own block folds it, and reports its faults. Here its flow only served inlining.
            let is_called_there = !found.is_empty() && matches!(program[tor].linkage, Linkage::Foreign(Some(_)));
            folded.push((tor, if is_called_there { Body::Missing } else { Body::Flow(flow) }));
            faults.extend(found.into_iter().filter(|_| !is_called_there));
        }
        pending.extend(callees.into_iter().filter(|&callee| !is_comptime(program, callee) && seen.insert(callee)));
    }
    folded.into_iter().for_each(|(tor, body)| program[tor].body = body);
    fragments::to_records(program, quotes, sources, faults);
}

/// Whether every call of `tor` is evaluated by the compiler.
pub fn is_comptime(program: &Program, tor: TorId) -> bool {
    [tor, program[tor].declared].into_iter().any(|tor| program[tor].mark("comptime").is_some())
}

/// The `N` of a `comptime(steps: N)` among `marks`.
pub fn step_limit(marks: &[Mark]) -> Option<u64> {
    let marks = marks.iter().filter(|mark| mark.name.is("comptime"));
    marks.filter_map(|mark| mark.argument.replace([' ', '_'], "").strip_prefix("steps:")?.parse().ok()).next()
}

fn is_evaluated(program: &Program, step: &Step) -> bool {
    match &step.kind {
        StepKind::Comptime { .. } => true,
        StepKind::Call(call) => call.tor().is_some_and(|tor| is_comptime(program, tor)),
        _ => false,
    }
}

/// The tors to fold whether or not run-time code calls them, last first. A helper that only evaluated code calls is
/// not among them, so it may pass its parameters on to `[comptime]` tors.
fn run_time_roots(program: &Program) -> Vec<TorId> {
    let mut early: Vec<TorId> = program.tor_ids().filter(|&tor| is_comptime(program, tor)).collect();
    for flow in program.tors.iter().filter_map(|tor| tor.flow()) {
        each_step(&flow.steps, &mut |step| {
            if is_evaluated(program, step) {
                early.extend(called(std::slice::from_ref(step)));
            }
        });
    }
    let early = if early.is_empty() { early } else { CallGraph::of(program).reachable(early, |_| true) };
    let entries: HashSet<TorId> = program.entries().into_iter().collect();
    let is_root = |&tor: &TorId| {
        let is_own = !program[program[tor].module].foreign && early.binary_search(&tor).is_err();
        !is_comptime(program, tor) && (is_own || entries.contains(&tor))
    };
    let mut roots: Vec<_> = program.tor_ids().filter(is_root).collect();
    roots.reverse();
    roots
}
