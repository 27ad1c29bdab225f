//! Calls, fires and scopes: what goes in, what the arms receive, and which arguments advance.

use std::rc::Rc;

use super::Walker;
use super::facts::{Fact, Facts, Own, Tick, Tracking};
use super::gaps::Crossing;
use super::labels::{Frame, PULSE_ARM, slot_of};
use super::passing::{Consumed, Leaving, Passed};
use super::values::{path, unconverted};
use super::walk::After;
use crate::ir::{self, Block, Call, Callee, Contract, Ending, Expr, LabelId, LocalId, Step, StepKind, Then, Type};
use crate::source::Span;

/// A call whose arguments have been passed.
struct Started {
    passed: Passed,
    /// What a source among its outputs may have borrowed from the arguments.
    leans_on: Vec<Tick>,
    span: Span,
}

impl Walker<'_, '_> {
    pub(super) fn call_or_scope(
        &mut self,
        mut step: Step,
        facts: Facts,
        is_capture: bool,
        done: &mut Block,
        rest: &mut Block,
    ) -> After {
        let span = step.span;
        if !facts.is_empty() {
            step = self.with_arm_for_skipping(step);
        }
        let after = match &mut step.kind {
            StepKind::Call(call) => self.call(call, facts, done, rest, span),
            StepKind::Scope { label, body, then } => self.scope(*label, body, then, facts, is_capture, span),
            _ => After::Here(facts),
        };
        done.push(step);
        after
    }

    /// A callee that may end in no branch has a path with no arm, and so with no room for a gap. Its arms now leave
    /// a new scope, in which that path goes on after the call.
    fn with_arm_for_skipping(&mut self, mut step: Step) -> Step {
        let StepKind::Call(call) = &mut step.kind else { return step };
        let runs_out = |arm: &ir::Arm| ir::Exits::of(&arm.body, step.span).runs_out.is_some();
        if !call.then.may_skip || !call.then.arms.iter().any(runs_out) {
            return step;
        }
        let (label, span) = (self.program.label(), step.span);
        for arm in call.then.arms.iter_mut().filter(|arm| runs_out(arm)) {
            let body = std::mem::take(&mut arm.body);
            arm.body = vec![Step::scope(self.program.label(), body, span), Step::leave(label, span)];
        }
        Step::scope(label, vec![step], span)
    }

    fn scope(
        &mut self,
        label: LabelId,
        body: &mut Block,
        then: &mut Then,
        facts: Facts,
        is_capture: bool,
        span: Span,
    ) -> After {
        let (started, entry) = (self.tick(), is_capture.then(|| facts.clone()));
        let mut arrivals = self.arrivals(label, body, facts, span);
        if let Some(entry) = entry {
            arrivals
                .iter()
                .for_each(|arrival| self.check_unchanged(&entry, &arrival.end.facts, "the `! as` arm of a capture"));
        }
        let mut ends = Vec::new();
        for (branch, arm) in then.arms.iter_mut().enumerate() {
            let taken: Vec<_> = arrivals.extract_if(.., |arrival| arrival.branch == Some(branch)).collect();
            if !taken.is_empty() {
                let floor = self.tick();
                let facts = self.arrive(taken, arm.payload, started, span);
                ends.extend(self.block(&mut arm.body, facts, floor, span));
            }
        }
        if then.result.is_some() && !arrivals.is_empty() {
            return After::Here(self.arrive(arrivals, then.result, started, span));
        }
        After::Open(ends.into_iter().chain(arrivals.into_iter().map(|arrival| arrival.end)).collect())
    }

    fn call(&mut self, call: &mut Call, mut facts: Facts, done: &mut Block, rest: &mut Block, span: Span) -> After {
        let leans_on = call.args.iter().flat_map(|arg| self.lent_to_source(&arg.value)).collect();
        let (contract, passed) = match &call.callee {
            Callee::Fire(effect) => (self.fire(*effect, call, &mut facts, span), Passed::default()),
            Callee::Source(source) => {
                self.mention_whole(source, &mut facts);
                (Rc::default(), Passed::default())
            }
            Callee::Tor(tor) | Callee::Stateful(tor, _) => {
                let (contract, name) = (self.program[*tor].contract.clone(), self.program[*tor].name.clone());
                let args = call.args.iter().map(|arg| (&arg.value, &contract.params[arg.param]));
                let args = args.map(|(value, param)| (value, &param.slot, format!("`{}` of `{name}`", param.name)));
                let passed = self.pass(args, span, &mut facts);
                (contract, passed)
            }
        };
        let started = Started { passed, leans_on, span };
        self.pulse_arms(call, &contract, &started, &facts, done);
        if let Some(result) = call.then.result {
            let advance = self.outcome(&contract.ending, None, result, &started, rest, &mut facts);
            // `rest` is reversed.
            rest.extend(advance.into_iter().rev());
        }
        if call.then.arms.is_empty() {
            return After::Here(facts);
        }
        let mut ends = Vec::new();
        for (branch, arm) in call.then.arms.iter_mut().enumerate() {
            let (floor, mut facts) = (self.tick(), facts.clone());
            if let Some(payload) = arm.payload {
                let advance =
                    self.outcome(&contract.ending, Some(branch), payload, &started, &mut arm.body, &mut facts);
                arm.body.splice(..0, advance);
            }
            ends.extend(self.block(&mut arm.body, facts, floor, span));
        }
        match call.then.may_skip {
            // Either nothing is owed here, or no arm runs out.
            true => After::Here(facts),
            false => After::Open(ends),
        }
    }

    /// Hands over the payload, prepares for being abandoned, and gives the contract that the fire has as a call.
    fn fire(&mut self, effect: usize, call: &mut Call, facts: &mut Facts, span: Span) -> Rc<Contract> {
        let declared = self.program[self.tor].contract.effects[effect].clone();
        if let (Some(slot), Some(arg)) = (&declared.pulse.payload, call.args.first()) {
            self.give(&arg.value, slot, Leaving::Lent, span, facts);
        }
        let end = self.end(facts.clone(), self.crossed(0), &mut call.abandoned, span);
        let mut due: Vec<_> = facts.values().filter(|fact| fact.is_due()).collect();
        due.sort_by_key(|fact| std::cmp::Reverse(fact.changed.0));
        for fact in due {
            if let Err(why) = self.discharge(&end.gap, fact) {
                let words = format!("the obligation {}, and {}", fact.standing.words(), why.reason);
                self.unit.stuck.entry((self.program[self.tor].declared, effect)).or_insert((words, fact.changed.1));
            }
        }
        Rc::new(Contract { ending: declared.resume, ..Contract::default() })
    }

    fn pulse_arms(&mut self, call: &mut Call, contract: &Contract, started: &Started, facts: &Facts, done: &mut Block) {
        let span = started.span;
        let holds = call.tor().map_or(self.unit.sources_hold, |tor| self.unit.holders[tor.0 as usize]);
        // A pulse arm cannot move a Rust value from outside, so that too is discharged after the call.
        let waits = facts.values().any(|fact| fact.is_due() && (holds || fact.place.ty.has_host()));
        let crossing = (waits && !call.pulses.is_empty()).then(|| Crossing {
            started: self.tick(),
            before: self.gap_label(done, span),
            after: self.gap_label(&mut call.abandoned, span),
        });
        for (effect, arm) in call.pulses.iter_mut().enumerate() {
            let (Some(arm), declared) = (arm, contract.effects.get(effect)) else { continue };
            let (floor, mut inside) = (self.tick(), facts.clone());
            if let Some((payload, slot)) =
                arm.payload.zip(declared.and_then(|declared| declared.pulse.payload.as_ref()))
            {
                let tracking =
                    self.receive(slot, &self.program.read(payload, span), &started.passed.variables, &mut inside);
                self.bindings.insert(payload, tracking);
            }
            let resume = declared.map(|declared| declared.resume.clone()).unwrap_or_default();
            self.frames.push(Frame::resuming(arm.label, floor, resume, facts.clone(), crossing));
            let ends = self.block(&mut arm.body, inside, floor, span);
            self.frames.pop();
            ends.iter().for_each(|end| self.check_unchanged(facts, &end.facts, PULSE_ARM));
        }
    }

    /// Lets `local` receive an outcome, in whose scope `later` runs. Gives the writes that advance an argument.
    fn outcome(
        &mut self,
        ending: &Ending,
        branch: Option<usize>,
        local: LocalId,
        started: &Started,
        later: &mut Block,
        facts: &mut Facts,
    ) -> Block {
        let Some(slot) = slot_of(ending, branch) else { return Block::new() };
        let place = self.program.read(local, started.span);
        let mut tracking = self.receive(slot, &place, &started.passed.variables, facts);
        if slot.ty.any(&|ty| matches!(ty, Type::Source(_))) {
            tracking.leans_on = started.leans_on.clone();
        }
        let (issued, mut writes) = (tracking.obligations(), Block::new());
        for consumed in &started.passed.consumed {
            if let Some(output) = self.advancing_to(consumed, &started.passed, &issued, later, facts) {
                writes.extend(self.advance(consumed, output, later, facts));
                redirect(&mut tracking, output, consumed.id);
            }
        }
        self.bindings.insert(local, tracking);
        writes
    }

    /// The one among `issued` that `consumed` becomes, if the rule for advancing holds.
    fn advancing_to(
        &self,
        consumed: &Consumed,
        passed: &Passed,
        issued: &[Tick],
        later: &Block,
        facts: &Facts,
    ) -> Option<Tick> {
        let before = facts.get(&consumed.id)?;
        let is_alike = |id: &Tick| facts.get(id).is_some_and(|fact| fact.place.ty.same(&before.place.ty));
        let mut outputs = issued.iter().copied().filter(is_alike);
        let output = outputs.next().filter(|_| outputs.next().is_none())?;
        let is_only = passed.consumed.iter().filter(|other| is_alike(&other.id)).count() == 1;
        // A threaded value has no name that could denote the output.
        let has_name =
            consumed.named.as_ref().and_then(path).is_some_and(|(local, _)| !self.program[local].name.is("_"));
        let after = &facts[&output];
        (is_only && has_name && after.standing != before.standing && !self.is_named(&after.place, later))
            .then_some(output)
    }

    /// Whether the user gave a name to `output`, or to a record around it.
    fn is_named(&self, output: &Expr, later: &Block) -> bool {
        let Some((local, fields)) = path(output) else { return false };
        let names_it = |step: &Step| match &step.kind {
            StepKind::Let { value, .. } | StepKind::Destructure { value, .. } | StepKind::Match { value, .. } => {
                path(unconverted(value)).is_some_and(|(root, outer)| root == local && fields.starts_with(&outer))
            }
            _ => false,
        };
        !self.program[local].name.is("_") || ir::any_step(later, names_it)
    }

    fn advance(&mut self, consumed: &Consumed, output: Tick, later: &mut Block, facts: &mut Facts) -> Block {
        let (before, Some(after)) = (facts[&consumed.id].clone(), facts.remove(&output)) else { return Block::new() };
        let mut places = vec![before.place.clone()];
        if before.place.ty.has_host() {
            // The write moves the output, so whatever reads it later must read the argument instead.
            ir::each_expr_mut(later, &mut |expr| {
                if path(expr) == path(&after.place) {
                    *expr = Expr { span: expr.span, ..before.place.clone() };
                }
            });
        } else {
            places.extend(consumed.named.clone().filter(|named| path(named) != path(&before.place)));
        }
        facts.insert(
            consumed.id,
            Rc::new(Fact { place: before.place.clone(), held_since: before.held_since, ..(*after).clone() }),
        );
        places.into_iter().map(|place| Step::set(place.clone(), after.place.clone().converted(&place.ty))).collect()
    }
}

fn redirect(tracking: &mut Tracking, from: Tick, to: Tick) {
    if tracking.own == Own::Obligation(from) {
        tracking.own = Own::Obligation(to);
    }
    tracking.fields.iter_mut().for_each(|field| redirect(field, from, to));
}
