//! Observers become ordinary steps.
//!
//! Lowering leaves a `Transition` step wherever a call ends or pulses, and makes each observer a tor:
//!
//! ```text
//! weigh(box)                                    weigh(box)
//! | heavy kg: transition; ship(kg)              | heavy kg: scope { let n = kg; alarm(n) }; ship(kg)
//! ```
//!
//! Each transition first becomes a call of every observer that sees it, so the call graph shows the observers that
//! trigger themselves. Then those calls are spliced, innermost first.

mod boundary;
mod description;
mod matching;
mod moves;
mod remains;
mod stateful;

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::fold::is_comptime;
use crate::ir::{
    self, Block, Call, CallGraph, Callee, Expr, ExprKind, Flow, Op, Program, Sees, Step, StepKind, TorId, Transition,
    Type, any_step, each_expr_mut, replace_steps,
};
use crate::limits;
use crate::source::Span;
use description::Describer;
use matching::Matcher;
pub use stateful::stateful_once_tapped;

/// An observer with more steps and expressions than this stays a call, unless it holds Rust.
const SPLICED_SIZE: usize = 400;

pub fn insert(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let (mut matcher, mut describer) = (Matcher::new(program), Describer::new(program));
    boundary::seal_other_blocks(program);
    boundary::mark(program, &mut matcher);
    for tor in program.tor_ids() {
        let has_transition = |flow: &Flow| any_step(&flow.steps, |step| matches!(step.kind, StepKind::Transition(_)));
        if !program[tor].flow().is_some_and(has_transition) {
            continue;
        }
        let is_seen = !program[program[tor].module].foreign && !is_comptime(program, tor);
        program.rewrite(tor, |program, flow| {
            let tags = remains::stage_tags(&flow.steps);
            if is_seen {
                moves::observe_before_patterns(program, &mut matcher, &describer, &mut flow.steps);
            }
            replace_steps(&mut flow.steps, &mut |step, out| match &step.kind {
                StepKind::Transition(transition) if is_seen => {
                    for observer in matcher.observers(program, transition) {
                        call_observer(program, &mut describer, observer, transition, step.span, out);
                    }
                }
                StepKind::Transition(_) => {}
                _ => out.push(step),
            });
            remains::drop_unread(&tags, &mut flow.steps);
        });
    }
    if !program.observers.is_empty() {
        let graph = CallGraph::of(program);
        if !refuse_cycles(program, &graph, faults) {
            remains::serialize_loops(program, &graph);
            splice_observers(program, &graph, faults);
        }
    }
}

/// Adds the key of each exported tor that has come to reach a store, for which other blocks must pass `state`.
pub fn add_stateful(program: &Program, keys: &mut Vec<String>) {
    for (tor, _) in program.tors.iter().zip(ir::stateful(program)).filter(|(_, is_stateful)| *is_stateful) {
        if matches!(tor.linkage, ir::Linkage::Exported) && !keys.iter().any(|key| tor.name.is(key)) {
            keys.push(tor.name.key.to_string());
        }
    }
}

fn call_observer(
    program: &mut Program,
    describer: &mut Describer,
    observer: usize,
    transition: &Transition,
    span: Span,
    out: &mut Block,
) {
    let (body, sees) = (program.observers[observer].body, program.observers[observer].sees);
    let contract = program[body].contract.clone();
    let argument = contract.params.first().and_then(|param| match sees {
        Sees::One(_) if param.in_place => transition.payload.clone(),
        Sees::One(_) => Some(transition.payload.clone()?.converted(&param.slot.ty)),
        Sees::Outcomes | Sees::Pulses => Some(describer.describe(program, observer, transition, span, out)),
    });
    out.push(Call::new(Callee::Tor(body), argument.into_iter().collect()).at(span));
}

/// Reports the first observer of each cycle, and tells whether there is one.
fn refuse_cycles(program: &Program, graph: &CallGraph, faults: &mut Vec<Diagnostic>) -> bool {
    let mut reported: Vec<TorId> = Vec::new();
    for observer in program.observers.iter().filter(|observer| graph.is_recursive(observer.body)) {
        if reported.iter().any(|&first| graph.together(first, observer.body)) {
            continue;
        }
        reported.push(observer.body);
        let others = program.observers.iter().filter(|other| other.body != observer.body);
        let fault = Diagnostic::error(
            "KORU303",
            observer.span,
            "this observer can reach a call that it observes, so it would trigger itself",
            "put `[opaque]` on this tap or on the tor that it calls, or narrow its source",
        );
        let through = others.filter(|other| graph.together(other.body, observer.body));
        faults.push(through.take(4).fold(fault, |fault, other| fault.note(other.span, "through this observer")));
    }
    !reported.is_empty()
}

fn splice_observers(program: &mut Program, graph: &CallGraph, faults: &mut Vec<Diagnostic>) {
    let observers: HashSet<TorId> = program.observers.iter().map(|observer| observer.body).collect();
    let (mut spliced, mut room) = (HashMap::<TorId, (Flow, usize)>::new(), limits::NODES);
    for tor in graph.bottom_up() {
        if graph.callees(tor).iter().any(|callee| spliced.contains_key(callee)) {
            program.rewrite(tor, |program, flow| {
                replace_steps(&mut flow.steps, &mut |step, out| match step.kind {
                    StepKind::Call(call) if call.tor().is_some_and(|callee| spliced.contains_key(&callee)) => {
                        let Some((callee, (flow, size))) = call.tor().and_then(|tor| spliced.get_key_value(&tor))
                        else {
                            return;
                        };
                        if room > *size {
                            out.push(spliced_call(program, *callee, flow, *call, step.span));
                        } else if room > 0 {
                            let message = format!("taps add more than {} steps and expressions", limits::NODES);
                            faults.push(limits::exceeded(flow.span, message, "move this observer's body into a tor"));
                        }
                        room = room.saturating_sub(*size);
                    }
                    _ => out.push(step),
                });
                crate::hygiene::separate_names(program, flow);
            });
        }
        if let Some(flow) = program[tor].flow().filter(|_| observers.contains(&tor)) {
            let (size, borrows) = (ir::size(&flow.steps), program[tor].contract.params.iter().any(|it| it.in_place));
            if size <= SPLICED_SIZE || borrows || ir::holds_rust(&flow.steps) {
                spliced.insert(tor, (flow.clone(), size));
            }
        }
    }
}

/// A payload that holds Rust is not bound, which would move it. The observer reads it where it is.
fn spliced_call(program: &mut Program, observer: TorId, flow: &Flow, call: Call, span: Span) -> Step {
    let mut step = ir::splice(program, flow, call, span);
    if program[observer].contract.params.iter().any(|param| param.in_place)
        && let StepKind::Scope { body, .. } = &mut step.kind
        && let StepKind::Let { local, value } = body.remove(0).kind
    {
        let declared = program[local].ty.clone();
        each_expr_mut(body, &mut |expr| match (&mut expr.kind, &declared, &value.ty) {
            (ExprKind::Local(read), ..) if *read == local => *expr = Expr { span: expr.span, ..value.clone() },
            // Calls that share an arm may declare its fields in different orders.
            (ExprKind::Op(Op::Field(at), operands), Type::Record(declared), Type::Record(given))
                if operands[0].as_local() == value.as_local() =>
            {
                *at = given.position(&declared.fields[*at].name).unwrap_or(*at);
            }
            _ => {}
        });
    }
    step
}
