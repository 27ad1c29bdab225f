//! The optimizer. It rewrites IR to IR, so both back ends gain.
//!
//! Whether arithmetic is checked is decided later, by the user's build, so every rewrite is right both ways: the
//! program faults when, and only when, the plain one would. The one exception is the language's own: a pure call whose
//! result nothing uses may take its arithmetic faults with it.
//!
//! It runs unoptimized inside the macro. A tor with no loop and no recursion is therefore only looked at, not
//! rewritten; rustc and Zig handle straight-line code well enough.

mod calls;
pub(crate) mod exprs;
mod inline;
mod loops;
mod recursion;
mod rust;
mod simplify;
mod survey;
mod usage;

use std::collections::HashSet;

use crate::check::Purity;
use crate::environment::Options;
use crate::ir::{Body, CallGraph, Flow, Linkage, LocalId, Program, Remark, TorId, any_step};
use crate::source::Sources;
pub use loops::{Seek, is_length_test, is_name};
use survey::Surveys;

pub fn calls_and_recursion(program: &mut Program, options: &Options) {
    let graph = CallGraph::of(program);
    let order = reachable_bottom_up(program, &graph);
    let purity = Purity::of(program);
    let mut surveys = Surveys::of(program, &graph, &order);
    for group in order.chunk_by(|&a, &b| graph.together(a, b)) {
        let memos = recursion::plan_memos(program, &graph, &purity, group);
        for &tor in group {
            if improve_calls(program, tor, options, &purity, &surveys) {
                surveys.update(program, &graph, tor);
            }
        }
        recursion::memoize(program, group, memos, options, &mut surveys);
    }
}

fn reachable_bottom_up(program: &Program, graph: &CallGraph) -> Vec<TorId> {
    let reached = graph.reachable(program.entries(), |_| true);
    graph.bottom_up().into_iter().filter(|tor| reached.binary_search(tor).is_ok()).collect()
}

/// Tells whether the flow may have changed.
fn improve_calls(program: &mut Program, tor: TorId, options: &Options, purity: &Purity, surveys: &Surveys) -> bool {
    let (survey, shared) = (surveys.get(tor), in_place_params(program, tor));
    let mut changed = survey.loops;
    rewrite(program, tor, |program, flow, notes| {
        if survey.calls && !options.plain {
            changed |= calls::spare_calls(program, &mut flow.steps, purity, surveys, notes);
            changed |= inline::inline_calls(program, tor, &mut flow.steps, surveys, notes);
        }
        if survey.recursive {
            changed |= recursion::loop_tail_calls(program, tor, flow, notes);
        }
        if changed && !options.plain {
            simplify::simplify(program, &mut flow.steps, &shared);
        }
    });
    changed
}

/// Comes after all inlining, so that no loop is copied once it has grown its fast version. What it borrows stays
/// unchanged while it is borrowed.
pub fn loops(program: &mut Program, sources: &Sources) {
    let is_emitted_here = |program: &Program, tor: TorId| !matches!(program[tor].linkage, Linkage::Foreign(_));
    let mut tors = CallGraph::of(program).reachable(program.entries(), |tor| is_emitted_here(program, tor));
    tors.retain(|&tor| is_emitted_here(program, tor) && program[tor].flow().is_some_and(has_loop));
    for tor in tors {
        let shared = in_place_params(program, tor);
        rewrite(program, tor, |program, flow, notes| loops::improve(program, flow, &shared, sources, notes));
    }
    explain_the_rest(program);
}

fn has_loop(flow: &Flow) -> bool {
    any_step(&flow.steps, usage::is_loop)
}

fn explain_the_rest(program: &mut Program) {
    let explained: HashSet<String> = program.remarks.iter().map(|remark| remark.heading.clone()).collect();
    // The passes make tors too, and give them no span of their own.
    let mut written = HashSet::new();
    for tor in program.tor_ids() {
        let text = match &program[tor].body {
            _ if program.is_library(tor) || !written.insert(program[tor].name.span) => continue,
            _ if explained.contains(&heading(program, tor)) => continue,
            Body::Flow(flow) if has_loop(flow) => {
                "no call of it is left, so its loops are optimized where it is inlined"
            }
            Body::Flow(_) => "it has no loop and no recursion, so it is left to the back end",
            Body::Proc(_) => "it is a proc, so it is left to the back end",
            Body::Missing => continue,
        };
        Notes(vec![text.into()]).file_under(program, tor);
    }
}

fn heading(program: &Program, tor: TorId) -> String {
    if program.main == Some(tor) { "top-level flows".into() } else { format!("tor {}", program.full_name(tor)) }
}

fn in_place_params(program: &Program, tor: TorId) -> Vec<LocalId> {
    let locals = program[tor].flow().into_iter().flat_map(|flow| &flow.params);
    locals.zip(&program[tor].contract.params).filter(|(_, param)| param.in_place).map(|(&local, _)| local).collect()
}

/// What the passes have to say about one tor, for `koru explain`.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    fn add(&mut self, text: String) {
        if !self.0.iter().rev().take(16).any(|recent| *recent == text) {
            self.0.push(text);
        }
    }

    fn file_under(self, program: &mut Program, tor: TorId) {
        if self.0.is_empty() || program.is_library(tor) || program[program[tor].module].foreign {
            return;
        }
        let heading = heading(program, tor);
        program.remarks.extend(self.0.into_iter().map(|text| Remark { heading: heading.clone(), text }));
    }
}

fn rewrite(program: &mut Program, tor: TorId, change: impl FnOnce(&mut Program, &mut Flow, &mut Notes)) {
    let mut notes = Notes::default();
    program.rewrite(tor, |program, flow| change(program, flow, &mut notes));
    notes.file_under(program, tor);
}
