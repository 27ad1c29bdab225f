//! The code of calls, fires and scopes, and of the arms after them.

use super::{Assembler, Home, Label, LabelKind};
use crate::fold::code::{Instruction, Landing, Site, Slot};
use crate::fold::failure::Failure;
use crate::ir::{Call, Callee, LabelId, LocalId, PulseArm, Step, Then};
use crate::source::Span;

impl Assembler<'_> {
    pub fn inline_scope(&mut self, label: LabelId, body: &[Step], then: &Then, span: Span) {
        self.with_arms(then, span, |this, plain, arms| {
            this.labels.insert(label, Label { arms: this.arms, kind: LabelKind::Scope { plain, arms } });
            this.block(body);
            this.emit(Instruction::Jump(plain.target), span);
        });
    }

    pub fn call(&mut self, call: &Call, span: Span) {
        self.with_arms(&call.then, span, |this, plain, arms| match call.callee {
            Callee::Fire(effect) if this.in_root => {
                this.deferred_fire(call, effect, span);
                this.emit(Instruction::Jump(plain.target), span);
            }
            _ => this.site(call, plain, arms, span),
        });
    }

    /// Lays out `head`, which ends at one of the landings that it is given, and then the arms of `then`.
    fn with_arms(&mut self, then: &Then, span: Span, head: impl FnOnce(&mut Self, Landing, Vec<Landing>)) {
        let plain = Landing { target: self.target(), value: then.result.map(|_| self.register()) };
        self.scoped(|this| {
            let payload = this.register();
            let arms: Vec<_> = then
                .arms
                .iter()
                .map(|arm| Landing { target: this.target(), value: arm.payload.map(|_| payload) })
                .collect();
            this.scoped(|this| head(this, plain, arms.clone()));
            for (arm, landing) in then.arms.iter().zip(arms) {
                this.arm(landing, arm.payload, &arm.body);
                this.emit(Instruction::Jump(plain.target), span);
            }
        });
        self.place_target(plain.target);
        if let Some((local, slot)) = then.result.zip(plain.value) {
            self.declare(local, Home::Whole(slot));
        }
    }

    fn arm(&mut self, landing: Landing, payload: Option<LocalId>, body: &[Step]) {
        self.place_target(landing.target);
        self.scoped(|this| {
            payload.into_iter().zip(landing.value).for_each(|(local, slot)| this.declare(local, Home::Whole(slot)));
            this.block(body);
        });
    }

    fn site(&mut self, call: &Call, plain: Landing, arms: Vec<Landing>, span: Span) {
        let site = self.output.code.sites.len();
        let instruction = match &call.callee {
            Callee::Tor(tor) => {
                self.wanted.push(*tor);
                Instruction::Call { tor: *tor, site }
            }
            Callee::Fire(effect) => {
                // The payload of an absent effect is not evaluated.
                let present = self.temporary();
                self.emit(Instruction::Present { to: present, effect: *effect }, span);
                self.emit(Instruction::JumpIf { condition: present, is: false, target: plain.target }, span);
                Instruction::Fire { effect: *effect, site }
            }
            Callee::Source(source) => Instruction::RunSource { source: self.value(source), site },
            Callee::Stateful(..) => Instruction::Fail(Box::new(Failure::NotStatic("the state of a store".into()))),
        };
        let (mut args, mut lent) = (Vec::new(), Vec::new());
        for arg in &call.args {
            if call.tor().is_some_and(|tor| self.program[tor].contract.params[arg.param].in_place) {
                lent.extend(self.writable(&arg.value).map(|place| (arg.param, place)));
            } else {
                args.push((arg.param, self.value(&arg.value)));
            }
        }
        let pulses = Vec::new();
        self.output.code.sites.push(Site { span, args, lent, pulses, arms, plain, abandoned: None });
        self.outer_calls.extend((self.arms == 0).then_some(self.output.code.instructions.len()));
        self.emit(instruction, span);
        let pulses = call.pulses.iter().map(|arm| arm.as_ref().map(|arm| self.pulse_arm(arm, span))).collect();
        self.output.code.sites[site].pulses = pulses;
        if !call.abandoned.is_empty() {
            // The arm that abandons the call may hold a value in any register so far.
            self.free = self.size;
            self.output.code.sites[site].abandoned = Some(self.here());
            self.block(&call.abandoned);
            self.emit(Instruction::Unwind, span);
        }
    }

    fn pulse_arm(&mut self, arm: &PulseArm, span: Span) -> Landing {
        let free = self.free;
        let landing = Landing { target: self.target(), value: arm.payload.map(|_| self.register()) };
        self.arms += 1;
        self.labels.insert(arm.label, Label { arms: self.arms, kind: LabelKind::Returns });
        self.arm(landing, arm.payload, &arm.body);
        self.emit(Instruction::Return { branch: None, value: None }, span);
        self.arms -= 1;
        self.free = free;
        landing
    }

    /// A fire of the run-time tor around the evaluated steps.
    fn deferred_fire(&mut self, call: &Call, effect: usize, span: Span) {
        if call.then.result.is_some() || !call.then.arms.is_empty() {
            return self.fail(Failure::NeedsRunTime("the arm that answers this fire".into()), span);
        }
        let payload: Option<(Slot, _)> = call.args.first().map(|arg| (self.value(&arg.value), arg.value.ty.clone()));
        self.emit(Instruction::DeferFire { effect, payload }, span);
    }
}
