//! Sees that each `.await` stands where it can, with no box and without costing the future its `Send`.
//!
//! Pulse arms are normally a closure, which cannot await. Arms that do are served in one of two ways: the callee is
//! spliced in around them, or it is async and the emitter passes its pulses through a mailbox.

use crate::diagnostic::Diagnostic;
use crate::ir::{
    self, Block, Body, Call, CallGraph, Callee, Exits, ExprKind, Flow, Linkage, Program, Step, StepKind, TorId, Type,
};
use crate::source::Span;
use crate::{hygiene, limits, rust_code};

/// A reason against a mailbox, and what to do about it.
const OWES_DISCHARGE: (&str, &str) = (
    "has obligations to discharge if this arm abandons it",
    "let it end by itself, as with a resume that tells it to stop",
);

/// The first place where `steps`, which belong to `owner`, await.
pub fn first_await(program: &Program, owner: TorId, steps: &[Step]) -> Option<Span> {
    let awaits = |call: &Call| match call.callee {
        Callee::Fire(_) => program[owner].rust.is_async,
        _ => call.tor().is_some_and(|tor| program[tor].rust.is_async),
    };
    let mut found = Vec::new();
    ir::each_step(steps, &mut |step| {
        found.extend(matches!(&step.kind, StepKind::Call(call) if awaits(call)).then_some(step.span))
    });
    ir::each_expr(steps, &mut |expr| {
        found.extend(matches!(&expr.kind, ExprKind::Host(code, _) if code.awaits).then_some(expr.span))
    });
    found.into_iter().min()
}

/// The first place where a pulse arm of `call` awaits.
pub fn in_arms(program: &Program, owner: TorId, call: &Call) -> Option<Span> {
    call.pulses.iter().flatten().find_map(|arm| first_await(program, owner, &arm.body))
}

pub fn settle(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let awaiting = |tor: &TorId| Some((*tor, first_await(program, *tor, &program[*tor].flow()?.steps)?));
    let own: Vec<_> = program.tor_ids().filter(|&tor| !program[program[tor].module].foreign).collect();
    let awaiting: Vec<_> = own.iter().filter_map(awaiting).collect();
    if awaiting.is_empty() {
        return;
    }
    let (graph, stateful) = (CallGraph::of(program), ir::stateful(program));
    for (tor, span) in awaiting {
        let Some(mut flow) = program[tor].flow().cloned() else { continue };
        let name = &program[tor].name;
        if !program[tor].rust.is_async && program.main != Some(tor) {
            let help = format!("declare it as `async tor {name}`, and call it with `.await`");
            faults.push(Diagnostic::error(
                "KORU331",
                span,
                format!("this awaits, but `{name}` is not an `async tor`"),
                help,
            ));
        } else if graph.is_recursive(tor) {
            let message = format!("the `async tor` `{name}` is recursive, so its future would have to hold itself");
            faults.push(Diagnostic::error(
                "KORU331",
                flow.span,
                message,
                "repeat the call with `#label` and `@label` instead",
            ));
        } else {
            let mut splicer = Splicer { program, graph: &graph, stateful: &stateful, owner: tor, faults, growth: 0 };
            splicer.block(&mut flow.steps);
            if splicer.growth > 0 {
                hygiene::separate_names(program, &mut flow);
                program[tor].body = Body::Flow(flow);
            }
        }
    }
}

struct Splicer<'a> {
    program: &'a mut Program,
    graph: &'a CallGraph,
    stateful: &'a [bool],
    owner: TorId,
    faults: &'a mut Vec<Diagnostic>,
    growth: usize,
}

impl Splicer<'_> {
    fn block(&mut self, block: &mut Block) {
        for step in block {
            if let StepKind::Call(call) = &step.kind
                && let Some(flow) = self.flow_to_splice(call, step.span)
            {
                *step = ir::splice(self.program, &flow, (**call).clone(), step.span);
                self.growth += ir::size(std::slice::from_ref(step));
            }
            step.each_block_mut(|inner| self.block(inner));
        }
    }

    fn flow_to_splice(&mut self, call: &Call, span: Span) -> Option<Flow> {
        let awaited = in_arms(self.program, self.owner, call)?;
        let Some(tor) = call.tor() else {
            let message = "this arm awaits, but a source that Rust holds cannot be suspended";
            self.faults.push(Diagnostic::error(
                "KORU331",
                awaited,
                message,
                "collect the source first, and loop over that",
            ));
            return None;
        };
        let (unmailable, unspliceable) = match self.may_skip_discharge(tor, call) {
            true => (Some(OWES_DISCHARGE), self.why_no_splice(tor, call).or(Some("it cannot be written in here"))),
            false => (self.why_no_mailbox(tor, call), self.why_no_splice(tor, call)),
        };
        let flow = self.program[tor].flow();
        match (unmailable, unspliceable) {
            (None, Some(_)) => None,
            (None, None) => flow
                .filter(|flow| !ir::holds_rust(&flow.steps) && self.program[tor].rust.attributes.is_empty())
                .cloned(),
            (Some(_), None) => flow.cloned(),
            (Some((first, help)), Some(second)) => {
                let message = format!("this arm cannot await: `{}` {first}, and {second}", self.program[tor].name);
                self.faults.push(Diagnostic::error("KORU331", awaited, message, help).note(span, "it is called here"));
                None
            }
        }
    }

    /// Neither a splice nor a dropped future runs what an abandoned call owes.
    fn may_skip_discharge(&self, tor: TorId, call: &Call) -> bool {
        let abandons = |arm: &ir::PulseArm| {
            let exits = Exits::of(&arm.body, Span::default());
            exits.returns
                || exits.leaves.iter().any(|(label, _)| *label != arm.label)
                || ir::any_step(&arm.body, Step::is_fire)
        };
        let cleans_up = |step: &Step| matches!(&step.kind, StepKind::Call(call) if !call.abandoned.is_empty());
        let owes = |tor: TorId| self.program[tor].flow().is_some_and(|flow| ir::any_step(&flow.steps, cleans_up));
        let fires = |tor: TorId| !self.program[tor].contract.effects.is_empty();
        call.pulses.iter().flatten().any(abandons)
            && (!call.abandoned.is_empty()
                || self.graph.reachable([tor], fires).into_iter().any(|tor| fires(tor) && owes(tor)))
    }

    fn why_no_mailbox(&self, tor: TorId, call: &Call) -> Option<(&'static str, &'static str)> {
        let effects = self.program[tor].contract.effects.iter().zip(&call.pulses);
        let lends =
            effects.filter(|(_, arm)| arm.is_some()).any(|(effect, _)| effect.pulse.ty().is_some_and(Type::borrows));
        let touches_state = |steps: &Block| {
            ir::any_expr(steps, |expr| matches!(expr.kind, ExprKind::Global(_)))
                || ir::called(steps).iter().any(|callee| self.stateful[callee.0 as usize])
        };
        if !self.program[tor].rust.is_async {
            Some(("is not async", "make it an `async tor`, or gather what it fires and await in a `|` arm"))
        } else if lends {
            Some((
                "lends a payload for one fire",
                "make the payload owned, such as `String`, or call it from Rust with a `Handler`",
            ))
        } else if self.stateful[tor.0 as usize] && call.pulses.iter().flatten().any(|arm| touches_state(&arm.body)) {
            Some(("holds the stores that the arm needs", "await in a `|` arm instead"))
        } else {
            None
        }
    }

    fn why_no_splice(&self, tor: TorId, call: &Call) -> Option<&'static str> {
        let (program, entry) = (&*self.program, &self.program[tor]);
        let module = &program[entry.module];
        let Some(flow) = entry.flow() else {
            return Some(if module.foreign { "its flow is in another block" } else { "its body is a proc" });
        };
        let is_out_of_reach = |callee: &TorId| matches!(program[*callee].linkage, Linkage::Foreign(None));
        let names_generic = |part: &ir::HostPart| {
            let is_generic = |word: &str| {
                word.starts_with(char::is_uppercase) && rust_code::has_ident(&entry.rust.generics, |own| own == word)
            };
            part.any_tokens(&|tokens| rust_code::has_ident(tokens, is_generic))
        };
        let needs_home =
            || module.tapped || ir::holds_rust(&flow.steps) || ir::called(&flow.steps).iter().any(is_out_of_reach);
        Some(if module.foreign && (needs_home() || matches!(call.callee, Callee::Stateful(..))) {
            "its flow is in another block"
        } else if self.graph.is_recursive(tor) {
            "it is recursive"
        } else if ir::any_expr(
            &flow.steps,
            |expr| matches!(&expr.kind, ExprKind::Host(code, _) if code.parts.iter().any(names_generic)),
        ) {
            "its Rust names its generics"
        } else if self.growth > limits::NODES {
            "writing it out here would make this flow too large"
        } else {
            return None;
        })
    }
}
