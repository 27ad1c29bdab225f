//! Calls of tors, and fires.

use proc_macro2::TokenStream;

use super::exits::{Stops, TargetKind};
use super::functions::Door;
use super::types::is_unit;
use super::writer::{Code, Writer};
use crate::ir::{self, Call, Callee, Expr, ExprKind, Linkage, PulseArm, Step, StepKind, Then, TorId};

impl Writer<'_> {
    pub fn call(&mut self, call: &Call) -> Code {
        let tor = match &call.callee {
            Callee::Tor(tor) | Callee::Stateful(tor, _) => *tor,
            Callee::Fire(effect) => return self.fire(*effect, call),
            Callee::Source(source) => return self.run_source(source, call),
        };
        if call.pulses.is_empty() {
            let called = self.invoke(call, tor, Door::Front, TokenStream::new());
            let called = self.awaited(tor, called);
            return self.then((tor, None), called, &call.then, None);
        }
        if self.program[tor].rust.is_async && crate::awaits::in_arms(self.program, self.tor, call).is_some() {
            return self.call_by_mail(call, tor);
        }
        let is_cyclic = !self.is_entry && self.unit.graph.together(self.tor, tor) && self.unit.graph.is_recursive(tor);
        let (door, arms, stops) = if is_cyclic && self.forwards(call, tor) {
            let stops = Stops { before: TokenStream::new(), after: self.abandon(), can_stop: true };
            (Door::Inner, rust!(self, &mut *handler), stops)
        } else {
            let (arms, stops) = self.arms_closure(call, tor);
            let erases = is_cyclic || self.unit.graph.is_crowded(self.program, tor);
            (if erases { Door::Erasing } else { Door::Front }, arms, stops)
        };
        let called = self.invoke(call, tor, door, arms);
        let (called, abandoned, Stops { before, after, .. }) =
            (self.awaited(tor, called), self.block(&call.abandoned), stops);
        let then = self.then((tor, None), called, &call.then, Some(rust!(self, #abandoned #after)));
        Code { tokens: rust!(self, #before #then), diverges: then.diverges }
    }

    fn awaited(&self, tor: TorId, called: TokenStream) -> TokenStream {
        if self.program[tor].rust.is_async { rust!(self, #called.await) } else { called }
    }

    /// Whether `call` passes each effect on unchanged, so that it can take the arms that this tor was given.
    fn forwards(&self, call: &Call, tor: TorId) -> bool {
        let is_forward = |effect: usize, arm: &PulseArm| {
            let mut steps = arm.body.as_slice();
            while let [Step { kind: StepKind::Scope { body, then: Then { result: None, .. }, .. }, .. }] = steps {
                steps = body;
            }
            let [Step { kind: StepKind::Call(fire), .. }, rest @ ..] = steps else { return false };
            let resumes = |steps: &[Step], branch: Option<usize>, with| match steps {
                [Step { kind: StepKind::Leave { label, branch: left, value }, .. }] => {
                    *label == arm.label
                        && *left == branch
                        && value.as_ref().map(Expr::as_local) == Option::map(with, Some)
                }
                _ => steps.is_empty() && branch.is_none() && with.is_none(),
            };
            matches!(fire.callee, Callee::Fire(fired) if fired == effect)
                && fire.abandoned.is_empty()
                && fire.args.first().map(|arg| arg.value.as_local()) == arm.payload.map(Some)
                && resumes(rest, None, fire.then.result)
                && fire
                    .then
                    .arms
                    .iter()
                    .enumerate()
                    .all(|(branch, answer)| resumes(&answer.body, Some(branch), answer.payload))
        };
        self.program[tor].declared == self.program[self.tor].declared
            && self.unit.takes_state(tor) == self.unit.takes_state(self.tor)
            && call
                .pulses
                .iter()
                .enumerate()
                .all(|(effect, arm)| arm.as_ref().is_none_or(|arm| is_forward(effect, arm)))
    }

    /// The call itself, with `arms` as its last argument.
    pub fn invoke(&mut self, call: &Call, tor: TorId, door: Door, arms: TokenStream) -> TokenStream {
        let (k, params) = (self.k(), &self.program[tor].contract.params);
        let state = match &call.callee {
            Callee::Stateful(_, state) => Some(self.value(state)),
            _ => self.unit.takes_state(tor).then(|| rust!(self, state)),
        };
        let acts = |value: &Expr| {
            value.any(&mut |part| match &part.kind {
                ExprKind::Host(code, _) => !code.inert,
                ExprKind::Op(op, _) => !matches!(op, ir::Op::Field(_) | ir::Op::Convert),
                _ => false,
            })
        };
        let has_host = call.args.iter().any(|arg| arg.value.has_host() && acts(&arg.value));
        let is_early = |value: &Expr| acts(value) || has_host && value.ty.is_scalar();
        let reorders = !call.args.iter().filter(|arg| is_early(&arg.value)).is_sorted_by_key(|arg| arg.param);
        let (mut args, mut early, mut names) = (
            vec![
                if call.args.len() < params.len() { rust!(self, #k::any()) } else { TokenStream::new() };
                params.len()
            ],
            Vec::new(),
            Vec::new(),
        );
        for arg in &call.args {
            args[arg.param] = if params[arg.param].in_place {
                let place = self.place(&arg.value);
                rust!(self, &mut #place)
            } else if self.unit.borrows_param(tor, arg.param) {
                self.reference(&arg.value)
            } else if reorders && is_early(&arg.value) {
                let (value, name) = (self.value(&arg.value), self.fresh(&params[arg.param].name.key));
                early.push(value);
                names.push(name.clone());
                rust!(self, #name)
            } else {
                self.coerced(&arg.value)
            };
        }
        let present = call.pulses.iter().map(Option::is_some);
        let present = self.unit.has_presence(tor).then(|| rust!(self, [#(#present),*],));
        let host = (!arms.is_empty() && self.unit.takes_host(tor)).then(|| rust!(self, #k::None::<&mut #k::Never>,));
        let (callee, state) = (self.unit.callee(tor, door, self.at), state.into_iter());
        let called = rust!(self, #callee(#(#state,)* #(#args,)* #present #host #arms));
        if reorders { rust!(self, (match (#(#early,)*) { (#(#names,)*) => #called })) } else { called }
    }

    /// The first parameter of the closure of `call`, if its callee passes a state.
    pub fn state_parameter(&self, call: &Call, tor: TorId) -> Option<TokenStream> {
        match call.callee {
            Callee::Stateful(..) => Some(rust!(self, _,)),
            _ => self.unit.takes_state(tor).then(|| rust!(self, state,)),
        }
    }

    fn arms_closure(&mut self, call: &Call, tor: TorId) -> (TokenStream, Stops) {
        let (k, pulse, is_async) = (self.k(), self.fresh("pulse"), self.program[tor].rust.is_async);
        let stop = if is_async {
            rust!(self, return #k::Ready(#k::Break(#k::Stop)))
        } else {
            rust!(self, return #k::Break(#k::Stop))
        };
        let (body, stops) = self.in_closure(stop, |this| {
            this.repeated(|this| {
                let arms = this.pulse_arms(call, tor);
                match is_async {
                    true => rust!(this, #k::Ready(#k::Continue(match #k::fired(#pulse) { #arms }))),
                    false => rust!(this, #k::Continue(match #pulse { #arms })),
                }
                .into()
            })
        });
        let (inline, state) = (self.inlining(call, tor), self.state_parameter(call, tor));
        (rust!(self, #inline |#state #pulse| { #body }), stops)
    }

    /// Arms that hold further arms are not forced into a callee that fires in many places, or code would grow exponentially.
    fn inlining(&self, call: &Call, tor: TorId) -> TokenStream {
        let mut fires = 0;
        self.program[tor]
            .flow()
            .inspect(|flow| ir::each_step(&flow.steps, &mut |step| fires += usize::from(step.is_fire())));
        let nests =
            |step: &Step| step.is_fire() || matches!(&step.kind, StepKind::Call(call) if !call.pulses.is_empty());
        let is_leaf = call.pulses.iter().flatten().all(|arm| !ir::any_step(&arm.body, nests));
        if is_leaf || fires == 1 { rust!(self, #[inline(always)]) } else { rust!(self, #[inline]) }
    }

    /// Match arms over a pulse of `tor`, each of which gives the reply.
    pub fn pulse_arms(&mut self, call: &Call, tor: TorId) -> TokenStream {
        let (k, mut arms) = (self.k(), TokenStream::new());
        for (effect, arm) in call.pulses.iter().enumerate() {
            let is_plain = self.program[tor].contract.effects[effect].resume.is_void();
            let Some(arm) = arm else {
                let pulse = self.unit.pulse(tor, effect, Some(rust!(self, _)), self.at);
                let reply = if is_plain { self.unit.reply(tor, None, self.at) } else { rust!(self, #k::unreachable()) };
                let reply = (!is_unit(&reply)).then_some(reply);
                arms.extend(rust!(self, #pulse => { #reply },));
                continue;
            };
            let (name, payload) = (self.fresh_label("arm"), arm.payload.map(|payload| self.declare(payload)));
            self.target(arm.label, TargetKind::Arm(name.clone(), tor, effect));
            let (pulse, body) =
                (self.unit.pulse(tor, effect, payload, self.at), self.block_with_value(&arm.body, arm.label, is_plain));
            let answers = self.program[tor].contract.effects[effect].resume.branches.len();
            let is_left = (0..answers).map(Some).chain([None]).any(|branch| self.left.contains(&(arm.label, branch)));
            let name = is_left.then(|| rust!(self, #name:));
            arms.extend(rust!(self, #pulse => #name { #body },));
        }
        arms
    }

    fn fire(&mut self, effect: usize, call: &Call) -> Code {
        let (payload, abandoned) = (call.args.first().map(|arg| self.coerced(&arg.value)), self.block(&call.abandoned));
        let fired = self.fired(effect, payload, abandoned.tokens);
        self.then((self.tor, Some(effect)), fired, &call.then, None)
    }

    /// An expression that fires an effect of this tor, and gives what it resumes with.
    pub fn fired(&mut self, effect: usize, payload: Option<TokenStream>, abandoned: TokenStream) -> TokenStream {
        let (k, tor, stop) = (self.k(), self.tor, self.abandon());
        let declared = &self.program[tor].contract.effects[effect];
        let state = self.unit.takes_state(tor).then(|| rust!(self, state,));
        let resumed = if self.program[tor].rust.is_async {
            self.fired_async(effect, payload, state)
        } else {
            let pulse = self.unit.pulse(tor, effect, payload, self.at);
            rust!(self, handler(#state #pulse))
        };
        let stopped = rust!(self, #k::Break(_) => { #abandoned #stop });
        if declared.resume.is_void() {
            let fired = rust!(self, match #resumed { #k::Continue(_) => {} #stopped });
            return if declared.is_optional() { rust!(self, if present[#effect] { #fired }) } else { fired };
        }
        let value = self.fresh("resumed");
        let reply = self.unit.reply(tor, Some((effect, rust!(self, #value))), self.at);
        let other = (self.program[tor].contract.effects.len() > 1).then(|| rust!(self, _ => #k::unreachable(),));
        rust!(self, match #resumed { #k::Continue(#reply) => #value, #stopped #other })
    }

    /// Takes the value of `called` to `then`. With `stopped`, the call may be abandoned, and that runs instead.
    pub fn then(
        &mut self,
        ending: (TorId, Option<usize>),
        called: TokenStream,
        then: &Then,
        stopped: Option<TokenStream>,
    ) -> Code {
        let k = self.k();
        let continued = |this: &Self, pattern: TokenStream| {
            if stopped.is_some() { rust!(this, #k::Continue(#pattern)) } else { pattern }
        };
        let stop_arm = stopped.as_ref().map(|stopped| rust!(self, #k::Break(_) => { #stopped }));
        if then.arms.is_empty() {
            let value = match &stop_arm {
                Some(stop_arm) => rust!(self, match #called { #k::Continue(value) => value, #stop_arm }),
                None => called,
            };
            return match then.result {
                Some(result) => self.bind(result, value),
                None => rust!(self, let _ = #value;),
            }
            .into();
        }
        let (mut arms, mut diverges) = (TokenStream::new(), true);
        for (branch, arm) in then.arms.iter().enumerate() {
            let payload = arm.payload.map(|payload| self.declare(payload));
            let (pattern, body) =
                (continued(self, self.unit.ended(ending, Some(branch), payload, self.at)), self.block(&arm.body));
            arms.extend(rust!(self, #pattern => { #body }));
            diverges &= body.diverges;
        }
        if self.unit.ending(ending.0, ending.1).may_run_out() {
            let (pattern, body) =
                (continued(self, rust!(self, #k::None)), (!then.may_skip).then(|| rust!(self, #k::unreachable())));
            arms.extend(rust!(self, #pattern => { #body }));
            diverges &= !then.may_skip;
        }
        // The `Outcome` of another crate may be `#[non_exhaustive]`.
        let other =
            matches!(self.program[ending.0].linkage, Linkage::Foreign(_)).then(|| rust!(self, _ => #k::unreachable(),));
        Code { tokens: rust!(self, match #called { #arms #stop_arm #other };), diverges }
    }
}
