//! The transitions that no written call makes: `koru:start`, `koru:end`, and those of calls from Rust.
//!
//! Rust cannot be made to report what its call ends in, so the exported function does that itself. The unit's own
//! calls, which have transitions already, go to an inner copy.

use std::collections::HashMap;
use std::rc::Rc;

use super::Matcher;
use crate::ir::{
    Arm, Block, Body, Call, Callee, Contract, Ending, Event, Expr, ExprKind, Flow, LabelId, Linkage, Program, PulseArm,
    RustFacts, Step, StepKind, Then, TorId, Transition, Type, fresh_flow, redirect, replace_steps,
};
use crate::rust_code::attribute_named;
use crate::source::Span;

/// Passing on a call takes one copy of it for each set of optional effects. Past this many, the flow is copied.
const FORWARDED_OPTIONS: usize = 3;

/// The flows that other blocks carry here lack their taps. So if such a block has any, no later pass may judge its
/// tors by their flows, or by `[pure]`.
pub fn seal_other_blocks(program: &mut Program) {
    for tor in program.tor_ids() {
        let home = &program[program[tor].module];
        if home.foreign && home.tapped && matches!(program[tor].linkage, Linkage::Foreign(Some(_))) {
            program[tor].body = Body::Missing;
            program[tor].marks.retain(|mark| !mark.name.is("pure") && !mark.name.is("memo"));
        }
    }
}

pub fn mark(program: &mut Program, matcher: &mut Matcher) {
    if program.observers.is_empty() {
        return;
    }
    if let Some(main) = program.main {
        mark_lifecycle(program, matcher, main);
    }
    let is_observed = |tor: &TorId| {
        let entry = &program[*tor];
        let is_called = matches!(entry.linkage, Linkage::Exported) && entry.mark("opaque").is_none();
        let is_seen = |event| !matcher.observers(program, &transition(*tor, event, None)).is_empty();
        is_called && events(&entry.contract).any(is_seen)
    };
    let observed: Vec<_> = program.tor_ids().filter(is_observed).collect();
    let inner: HashMap<_, _> = observed.iter().map(|&tor| (tor, move_inward(program, tor))).collect();
    for tor in program.tor_ids().filter(|_| !inner.is_empty()) {
        program.rewrite(tor, |_, flow| redirect(&mut flow.steps, &|callee| inner.get(&callee).copied()));
    }
    for tor in observed {
        let contract = program[tor].contract.clone();
        let options = contract.effects.iter().filter(|effect| effect.is_optional()).count();
        let mut flow = match program[inner[&tor]].flow().filter(|_| options > FORWARDED_OPTIONS).cloned() {
            Some(flow) => fresh_flow(program, &flow),
            None => {
                let mut flow = program.empty_flow(tor, program[tor].name.span);
                flow.steps = forwarded(program, inner[&tor], &flow, &[]);
                flow
            }
        };
        mark_fires(program, tor, &mut flow.steps);
        let span = flow.span;
        after_end(program, &mut flow, &contract.ending, &|event, payload| {
            vec![StepKind::Transition(transition(tor, event, payload)).at(span)]
        });
        program[tor].body = Body::Flow(flow);
    }
}

pub fn transition(source: TorId, event: Event, payload: Option<Expr>) -> Transition {
    Transition { source, event, payload, destination: None, in_observer: false }
}

pub fn events(contract: &Contract) -> impl Iterator<Item = Event> {
    let (terminals, pulses) = (0..contract.ending.branches.len(), 0..contract.effects.len());
    let plain = terminals.is_empty().then_some(Event::Return);
    terminals.map(Event::Terminal).chain(pulses.map(Event::Pulse)).chain(plain)
}

fn mark_lifecycle(program: &mut Program, matcher: &mut Matcher, main: TorId) {
    let ending = program[main].contract.ending.clone();
    let [start, end] = ["start", "end"].map(|name| transition(program.lifecycle(name), Event::Return, None));
    program.rewrite(main, |program, flow| {
        let span = flow.span;
        if !matcher.observers(program, &end).is_empty() {
            after_end(program, flow, &ending, &|_, _| vec![StepKind::Transition(end.clone()).at(span)]);
        }
        flow.steps.insert(0, StepKind::Transition(start).at(span));
    });
}

/// Moves the body of an exported tor to an internal one. Of its attributes only those about lints go along.
fn move_inward(program: &mut Program, tor: TorId) -> TorId {
    let (inner, facts) = (program.variant_of(tor), program[tor].rust.clone());
    let is_lint =
        |attribute: &&_| ["allow", "warn", "deny"].iter().any(|name| attribute_named(attribute, name).is_some());
    program[inner].rust = Rc::new(RustFacts {
        attributes: facts.attributes.iter().filter(is_lint).cloned().collect(),
        ..RustFacts::clone(&facts)
    });
    program[inner].body = std::mem::replace(&mut program[tor].body, Body::Missing);
    program[tor].marks.retain(|mark| !mark.name.is("memo"));
    inner
}

/// A call of `inner` that passes on all that `flow` takes, fires and ends in. `armed` is decided for the first effects.
fn forwarded(program: &mut Program, inner: TorId, flow: &Flow, armed: &[bool]) -> Block {
    let (contract, span) = (program[inner].contract.clone(), flow.span);
    if let Some(next) = contract.effects.get(armed.len()) {
        let mut with = |is_armed| forwarded(program, inner, flow, &[armed, &[is_armed]].concat());
        let present = Expr { kind: ExprKind::Present(armed.len()), ty: Type::Bool, span };
        return if next.is_optional() { vec![Step::branch(present, with(true), with(false))] } else { with(true) };
    }
    let nothing = &|_, _| Block::new();
    let mut call = Call::new(Callee::Tor(inner), flow.params.iter().map(|&param| program.read(param, span)).collect());
    for (at, effect) in contract.effects.iter().enumerate() {
        call.pulses.push(armed[at].then(|| {
            let (label, payload) =
                (program.label(), effect.pulse.ty().map(|ty| program.temporary("payload", ty.clone(), span)));
            let fire = Call::new(Callee::Fire(at), payload.iter().map(|&local| program.read(local, span)).collect());
            let body = passed_on(program, &effect.resume, label, span, nothing, |then| Call { then, ..fire }.at(span));
            PulseArm { label, payload, body }
        }));
    }
    passed_on(program, &contract.ending, flow.label, span, nothing, |then| Call { then, ..call }.at(span))
}

/// The step that `head` makes, after which `label` is left as that step ended. `before` comes between the two.
fn passed_on(
    program: &mut Program,
    ending: &Ending,
    label: LabelId,
    span: Span,
    before: &dyn Fn(Event, Option<Expr>) -> Block,
    head: impl FnOnce(Then) -> Step,
) -> Block {
    let mut arm = |branch: Option<usize>, ty: Option<&Type>| {
        let payload = ty.map(|ty| program.temporary("payload", ty.clone(), span));
        let value = payload.map(|local| program.read(local, span));
        let mut body = before(branch.map_or(Event::Return, Event::Terminal), value.clone());
        body.extend((branch.is_some() || value.is_some()).then(|| StepKind::Leave { label, branch, value }.at(span)));
        Arm { payload, body }
    };
    let arms: Vec<_> = ending.branches.iter().enumerate().map(|(at, branch)| arm(Some(at), branch.ty())).collect();
    let plain = if arms.is_empty() { arm(None, ending.result.as_ref().map(|slot| &slot.ty)) } else { Arm::default() };
    let then = Then { result: plain.payload, may_skip: !arms.is_empty() && ending.may_run_out(), arms };
    [head(then)].into_iter().chain(plain.body).collect()
}

/// Runs the steps that `last` gives for each way in which `flow` ends.
fn after_end(program: &mut Program, flow: &mut Flow, ending: &Ending, last: &dyn Fn(Event, Option<Expr>) -> Block) {
    let (label, body) = (std::mem::replace(&mut flow.label, program.label()), std::mem::take(&mut flow.steps));
    let span = flow.span;
    flow.steps =
        passed_on(program, ending, flow.label, span, last, |then| StepKind::Scope { label, body, then }.at(span));
}

/// Puts a transition before each fire that has an arm.
fn mark_fires(program: &mut Program, tor: TorId, steps: &mut Block) {
    replace_steps(steps, &mut |mut step, out| {
        let StepKind::Call(call) = &mut step.kind else { return out.push(step) };
        let Callee::Fire(effect) = call.callee else { return out.push(step) };
        let (mut marked, span) = (Block::new(), step.span);
        let payload = call.args.first_mut().map(|arg| {
            if arg.value.as_local().is_none() {
                arg.value = program.keep("payload", arg.value.clone(), &mut marked);
            }
            arg.value.clone()
        });
        marked.extend([StepKind::Transition(transition(tor, Event::Pulse(effect), payload)).at(span), step]);
        // A fire that resumes stands under a presence test already.
        let declared = &program[tor].contract.effects[effect];
        if declared.is_optional() && declared.resume.is_void() {
            let present = Expr { kind: ExprKind::Present(effect), ty: Type::Bool, span };
            marked = vec![Step::branch(present, marked, Block::new())];
        }
        out.append(&mut marked);
    });
}
