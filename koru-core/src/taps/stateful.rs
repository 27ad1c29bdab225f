//! Which tors will reach a store once their observers are in them. Other blocks must be told before that.

use std::collections::HashSet;

use super::boundary;
use super::matching::Matcher;
use crate::ir::{self, CallGraph, Linkage, Program, StepKind, TorId};

/// By tor id. Those in `known` reach one whatever their flows show.
pub fn stateful_once_tapped(program: &Program, known: &HashSet<TorId>) -> Vec<bool> {
    let mut stateful = ir::stateful(program);
    if program.globals.is_empty() {
        return stateful;
    }
    let (graph, mut matcher) = (CallGraph::of(program), Matcher::new(program));
    let observers_in = |tor: TorId| {
        let mut seen = Vec::new();
        if matches!(program[tor].linkage, Linkage::Exported) {
            for event in boundary::events(&program[tor].contract) {
                seen.extend(matcher.observers(program, &boundary::transition(tor, event, None)));
            }
        }
        ir::each_step(program[tor].flow().map_or(&[], |flow| &flow.steps), &mut |step| {
            if let StepKind::Transition(transition) = &step.kind {
                seen.extend(matcher.observers(program, transition));
            }
        });
        seen
    };
    let observers: Vec<Vec<usize>> = program.tor_ids().map(observers_in).collect();
    loop {
        let is_stateful = |tor: TorId| stateful[tor.0 as usize] || known.contains(&tor);
        let wider = graph.reaching(|tor| {
            is_stateful(tor) || observers[tor.0 as usize].iter().any(|&at| is_stateful(program.observers[at].body))
        });
        if wider == stateful {
            return stateful;
        }
        stateful = wider;
    }
}
