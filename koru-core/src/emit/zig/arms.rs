//! Pulse arms. The arms of one call are the methods of a struct, and the callee is generic over its type, so Zig
//! splices them into the callee's loop.
//!
//! ```text
//! evens(n)                              const MainEvensArms = struct {
//! ! item v -> v * factor                    factor: i64,
//!                                           pub fn on_item(self: @This(), _: *koru.Cx, v: i64) koru.Error!i64 {
//!                                               return v *% self.factor;
//!                                           }
//!                                       };
//!                                       try tor_evens(cx, n, MainEvensArms{ .factor = factor });
//! ```

use super::code::{Code, Term, braces, quoted};
use super::facts::{Guard, runs_in_zig};
use super::frame::{Construct, Escape, Frame, Outside, Variable};
use super::types::is_counted;
use super::{Emitter, names};
use crate::ir::{Call, Callee, Effect, PulseArm, StepKind, TorId};

impl<'p> Emitter<'p> {
    /// The last argument of a call of `tor`, if that has effects, and the ways in which the arms leave the call.
    pub(super) fn arms(&mut self, tor: TorId, call: &'p Call) -> (Option<Term>, Vec<Escape>) {
        if call.pulses.is_empty() {
            return (None, Vec::new());
        }
        if tor == self.tor && call.pulses.iter().enumerate().all(|(effect, arm)| self.forwards(effect, arm.as_ref())) {
            return (Some(self.read(Variable::Arms)), Vec::new());
        }
        let (mut methods, mut outside) = (Code::default(), Outside::default());
        for (effect, arm) in call.pulses.iter().enumerate() {
            methods.paragraph(self.method(tor, effect, arm.as_ref(), &mut outside));
        }
        let arms = self.arms_value(tor, call, methods, &outside);
        let wraps_own_arms = outside.captures.contains(&Variable::Arms)
            && (self.facts.graph.together(tor, self.tor) || self.facts.graph.is_crowded(self.program, tor));
        let arms = if !runs_in_zig(self.program, tor) {
            let (name, guarded) = (self.lendable(&arms), self.facts.guard == Guard::AtBoundary);
            Term::atom(format!("koru.RustArms.lend(&{name}, {guarded}, {})", self.effect_list(tor)))
        } else if wraps_own_arms {
            self.erased(tor, call, &arms)
        } else {
            arms
        };
        (Some(arms), outside.escapes)
    }

    /// Whether `arm` only fires the same required effect again, and resumes with what that gives.
    fn forwards(&self, effect: usize, arm: Option<&PulseArm>) -> bool {
        let Some(PulseArm { label, payload, body }) = arm else { return false };
        let Some((StepKind::Call(fire), rest)) = body.split_first().map(|(first, rest)| (&first.kind, rest)) else {
            return false;
        };
        let resumes_alike = match rest {
            [] => fire.then.result.is_none(),
            [last] => matches!(&last.kind, StepKind::Leave { label: left, branch: None, value }
                if left == label && value.as_ref().map(|value| value.as_local()) == fire.then.result.map(Some)),
            _ => false,
        };
        matches!(fire.callee, Callee::Fire(fired) if fired == effect)
            && !self.program[self.tor].contract.effects[effect].is_optional()
            && fire.args.first().map(|arg| arg.value.as_local()) == payload.map(Some)
            && fire.then.arms.is_empty()
            && fire.abandoned.is_empty()
            && resumes_alike
    }

    fn method(&mut self, tor: TorId, effect: usize, arm: Option<&'p PulseArm>, outside: &mut Outside) -> Code {
        let declared = &self.program[tor].contract.effects[effect];
        let around = std::mem::take(&mut self.frame);
        self.frame.outside = std::mem::take(outside);
        let payload = arm.and_then(|arm| arm.payload).map(|payload| self.receive(payload));
        match arm {
            Some(arm) => {
                self.frame.constructs.insert(arm.label, Construct::Function(declared.resume.clone()));
                self.function_body(&arm.body, &declared.resume);
            }
            None if declared.resume.is_void() => {}
            None => self.trap(&Term::atom(quoted("an absent effect was fired"))),
        }
        let mut frame = std::mem::replace(&mut self.frame, around);
        *outside = std::mem::take(&mut frame.outside);
        self.finish_method(tor, effect, payload.as_deref().unwrap_or("_"), frame)
    }

    fn finish_method(&mut self, tor: TorId, effect: usize, payload: &str, mut frame: Frame) -> Code {
        let pulse = &self.program[tor].contract.effects[effect].pulse;
        let [own, cx, payload] = ["self", "cx", payload].map(|name| frame.name_if_used(name));
        let parameters = format!("{own}: @This(), {cx}: *koru.Cx, {payload}: {}", self.payload_type(pulse.ty()));
        let head = format!(
            "pub fn {}({parameters}) koru.Error!{}",
            names::member("on_", &pulse.name),
            self.resume_type(tor, effect)
        );
        let mut method = Code::default();
        method.braced(&head, frame.take_code(), "");
        method
    }

    /// Declares the struct, and the variables of its escapes, and gives a value of it.
    fn arms_value(&mut self, tor: TorId, call: &Call, methods: Code, outside: &Outside) -> Term {
        let (mut members, mut values) = (Code::default(), Vec::new());
        for &variable in &outside.captures {
            let slot = self.slots[&variable].clone();
            let pointer = if slot.mutable {
                "*"
            } else if slot.large {
                "*const "
            } else {
                ""
            };
            let value =
                if slot.is_captured_by_address() { self.write(variable).address() } else { self.read(variable) };
            members.line(format!("{}: {pointer}{},", slot.name, slot.ty));
            values.push(format!(".{} = {value}", slot.name));
        }
        for Escape { name, ty, .. } in &outside.escapes {
            let spelled = self.ty(ty);
            self.frame.line(format!("var {name}: ?{spelled} = null;"));
            if is_counted(ty) {
                self.release_later(name);
            }
            members.line(format!("{name}: *?{spelled},"));
            values.push(format!(".{name} = &{name}"));
        }
        for (flag, present) in presence_flags(&self.program[tor].contract.effects, call) {
            members.line(format!("comptime {flag}: bool = {present},"));
        }
        members.paragraph(methods);
        let name = self.declarations.names.type_name(&format!(
            "{}{}Arms",
            self.program[self.tor].name.camel(),
            self.program[tor].name.camel()
        ));
        let mut code = Code::default();
        let ty = if outside.captures.contains(&Variable::Arms) {
            code = Self::generic_struct(&name, "Outer", members);
            format!("{name}(@TypeOf({}))", self.read(Variable::Arms))
        } else {
            code.braced(&format!("const {name} = struct"), members, ";");
            name
        };
        self.declarations.functions.paragraph(code);
        Term::prefixed(ty + &braces(values))
    }

    /// A recursive call that wraps its own arms would need a new type at each depth.
    fn erased(&mut self, tor: TorId, call: &Call, arms: &Term) -> Term {
        let link = format!(".link = .lend(&{}, {})", self.lendable(arms), self.effect_list(tor));
        let flags = presence_flags(&self.program[tor].contract.effects, call)
            .map(|(flag, present)| format!(".{flag} = {present}"));
        Term::prefixed(format!("{}(koru.ErasedArms){}", self.linked_arms(tor), braces([link].into_iter().chain(flags))))
    }

    fn lendable(&mut self, arms: &Term) -> String {
        let name = self.locals.local("lent_arms");
        self.frame.line(format!("const {name} = {arms};"));
        name
    }

    fn effect_list(&mut self, tor: TorId) -> String {
        let effects = self.program[tor].contract.effects.iter();
        let entries = effects.map(|Effect { pulse, .. }| {
            format!(".{{ {}, {} }}", quoted(&format!("on_{}", pulse.name.key)), self.payload_type(pulse.ty()))
        });
        format!(".{}", braces(entries))
    }

    /// The generic struct of arms for `tor` that are reached through a pointer: those of Rust, or erased ones.
    pub(super) fn linked_arms(&mut self, tor: TorId) -> String {
        if let Some(name) = self.declarations.linked_arms.get(&tor) {
            return name.clone();
        }
        let effects = &self.program[tor].contract.effects;
        let mut members = Code::default();
        members.line("link: Link,");
        for effect in effects.iter().filter(|effect| effect.is_optional()) {
            members.line(format!("{}: bool,", names::member("has_", &effect.pulse.name)));
        }
        for effect in 0..effects.len() {
            let mut frame = Frame::default();
            ["self", "cx", "payload"].into_iter().for_each(|name| frame.mark_used(name));
            frame.line(format!("return self.link.fire(cx, {}, {effect}, payload);", self.resume_type(tor, effect)));
            members.paragraph(self.finish_method(tor, effect, "payload", frame));
        }
        let name = self.declarations.names.type_name(&format!("{}LinkedArms", self.program[tor].name.camel()));
        self.declarations.functions.paragraph(Self::generic_struct(&name, "Link", members));
        self.declarations.linked_arms.insert(tor, name.clone());
        name
    }

    /// What the arm of `effect` of `tor` returns.
    pub(super) fn resume_type(&mut self, tor: TorId, effect: usize) -> String {
        let Effect { pulse, resume } = &self.program[tor].contract.effects[effect];
        self.ending_type(resume, &format!("{}{}Answer", self.program[tor].name.camel(), pulse.name.camel()))
    }
}

fn presence_flags<'c>(effects: &'c [Effect], call: &'c Call) -> impl Iterator<Item = (String, bool)> + 'c {
    let optional = effects.iter().zip(&call.pulses).filter(|(effect, _)| effect.is_optional());
    optional.map(|(effect, arm)| (names::member("has_", &effect.pulse.name), arm.is_some()))
}
