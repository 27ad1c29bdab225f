//! Calls and fires, and the arms of their outcomes.

use super::code::{Code, Term, braces, commas, quoted};
use super::facts::runs_in_zig;
use super::frame::{Escape, Variable, declaration};
use super::types::is_counted;
use super::{Emitter, names};
use crate::ir::{Body, Call, Callee, Contract, Ending, Expr, Then, TorId, Type};

impl<'p> Emitter<'p> {
    pub(super) fn call(&mut self, call: &'p Call) -> bool {
        match call.callee {
            Callee::Tor(tor) if matches!(self.program[tor].body, Body::Missing) => {
                self.trap(&Term::atom(quoted(&format!("`{}` has no implementation", self.program[tor].name))));
                false
            }
            Callee::Tor(tor) => self.call_tor(tor, call),
            Callee::Fire(effect) => self.fire(effect, call),
            Callee::Stateful(..) | Callee::Source(_) => {
                unreachable!("the check refuses other blocks' tors, and sources from Rust")
            }
        }
    }

    fn call_tor(&mut self, tor: TorId, call: &'p Call) -> bool {
        let Contract { params, ending, .. } = &*self.program[tor].contract;
        let mut arguments = self.arguments(call, |param| params[param].in_place);
        let (arms, escapes) = self.arms(tor, call);
        arguments.extend(arms);
        self.frame.mark_used("cx");
        let invocation = if runs_in_zig(self.program, tor) {
            let state = self.facts.is_stateful(tor).then(|| self.read(Variable::State));
            Term::atom(format!(
                "{}({})",
                self.function_name(tor),
                commas([Term::atom("cx")].into_iter().chain(state).chain(arguments))
            ))
        } else {
            Term::atom(format!("{}(cx, .{})", self.rust_proc(tor, call), braces(arguments)))
        };
        let ended = if self.is_fallible(tor) {
            self.unless_abandoned(&invocation, call, &escapes)
        } else {
            Ended::plain(invocation)
        };
        self.then(ended, ending, &call.then)
    }

    fn fire(&mut self, effect: usize, call: &'p Call) -> bool {
        let declared = &self.program[self.tor].contract.effects[effect];
        let fire = |emitter: &mut Self| {
            let payload = emitter.arguments(call, |_| false).pop().unwrap_or(Term::atom("{}"));
            emitter.frame.mark_used("cx");
            let invocation = emitter
                .read(Variable::Arms)
                .suffixed(&format!(".{}(cx, {payload})", names::member("on_", &declared.pulse.name)));
            let ended = emitter.unless_abandoned(&invocation, call, &[]);
            emitter.then(ended, &declared.resume, &call.then)
        };
        if !declared.is_optional() || !declared.resume.is_void() {
            return fire(self);
        }
        let (present, (code, _)) = (self.presence(effect), self.nested(fire));
        self.frame.code.braced(&format!("if ({present})"), code, "");
        true
    }

    pub(super) fn presence(&mut self, effect: usize) -> Term {
        let effect = &self.program[self.tor].contract.effects[effect];
        if effect.is_optional() {
            self.read(Variable::Arms).suffixed(&format!(".{}", names::member("has_", &effect.pulse.name)))
        } else {
            Term::atom("true")
        }
    }

    /// The arguments in the order of the parameters. The callee borrows them.
    fn arguments(&mut self, call: &Call, is_in_place: impl Fn(usize) -> bool) -> Vec<Term> {
        let in_order = call.args.is_sorted_by_key(|arg| arg.param);
        let is_for_rust = call.tor().is_some_and(|tor| !runs_in_zig(self.program, tor));
        let mut arguments = Vec::new();
        for arg in &call.args {
            let faults = self.frame.faults;
            arguments.push((
                arg.param,
                if is_in_place(arg.param) {
                    self.place(&arg.value).address()
                } else if self.is_copied(&arg.value) {
                    self.temporary("argument", &arg.value)
                } else {
                    let term = if is_for_rust { self.expr(&arg.value) } else { self.loose(&arg.value) };
                    if in_order || self.frame.faults == faults { term } else { self.evaluated(term, &arg.value.ty) }
                },
            ));
        }
        arguments.sort_by_key(|(param, _)| *param);
        arguments.into_iter().map(|(_, term)| term).collect()
    }

    /// Whether an argument is made for the call, or is passed by reference while the call may change it.
    fn is_copied(&self, value: &Expr) -> bool {
        let is_passed_whole = value.ty.is_scalar()
            || !is_counted(&value.ty) && !matches!(value.ty, Type::Array(..) | Type::Record(_) | Type::Optional(_));
        self.makes(value) || !is_passed_whole && self.facts.may_change(self.program, value, self.reach)
    }

    fn evaluated(&mut self, borrowed: Term, ty: &Type) -> Term {
        let (name, ty) = (self.locals.local("argument"), self.ty(ty));
        self.frame.line(format!("const {name}: {ty} = {borrowed};"));
        Term::atom(name)
    }

    /// If an arm abandons the call, this runs its `abandoned` steps, and then goes where the arm was going.
    fn unless_abandoned(&mut self, invocation: &Term, call: &'p Call, escapes: &[Escape]) -> Ended {
        self.frame.faults += 1;
        if escapes.is_empty() && call.abandoned.is_empty() {
            return Ended::plain(Term::unary("try ", invocation));
        }
        let error = self.locals.local("stop");
        let (abandoned, ()) = self.nested(|emitter| {
            if emitter.block(&call.abandoned) {
                escapes.iter().for_each(|escape| emitter.follow(escape));
            }
        });
        let mut handler = Code::default();
        handler.braced(&format!("if ({error} == error.Abandoned)"), abandoned, "");
        handler.line(format!("return {error};"));
        Ended { head: Term::prefixed(format!("{invocation} catch |{error}|")), handler: Some(handler) }
    }

    fn follow(&mut self, escape: &Escape) {
        let name = self.locals.local("left");
        let has_value = escape.ty != Type::Unit;
        let (code, ()) = self.nested(|emitter| {
            let value =
                if is_counted(&escape.ty) { emitter.runtime(format!("retain({name})")) } else { Term::atom(&name) };
            emitter.jump(escape.exit, has_value.then_some((value, &escape.ty)));
        });
        self.frame.code.braced(&format!("if ({}) |{}|", escape.name, if has_value { &name } else { "_" }), code, "");
    }

    fn then(&mut self, ended: Ended, ending: &Ending, then: &'p Then) -> bool {
        if let Some(result) = then.result {
            let slot = self.introduce_local(result);
            ended.write(&format!("{} = ", declaration(&slot)), &mut self.frame.code);
            self.follow_declaration(&slot, is_counted(&self.program[result].ty));
            return true;
        }
        if ending.is_void() {
            ended.write("", &mut self.frame.code);
            return true;
        }
        let outcome = self.locals.local("outcome");
        ended.write(&format!("const {outcome} = "), &mut self.frame.code);
        if ending.types().any(is_counted) {
            self.release_later(&outcome);
        }
        let (cases, runs_out) = self.cases(ending, then);
        if ending.may_run_out() {
            let taken = self.locals.local("taken");
            self.frame.code.braced(&format!("if ({outcome}) |{taken}| switch ({taken})"), cases, ";");
        } else {
            self.frame.code.braced(&format!("switch ({outcome})"), cases, "");
        }
        runs_out || ending.may_run_out()
    }

    fn cases(&mut self, ending: &Ending, then: &'p Then) -> (Code, bool) {
        let (mut cases, mut runs_out) = (Code::default(), false);
        for (branch, arm) in ending.branches.iter().zip(&then.arms) {
            let (code, (payload, arm_runs_out)) =
                self.nested(|emitter| (arm.payload.map(|payload| emitter.receive(payload)), emitter.block(&arm.body)));
            let capture =
                payload.filter(|name| self.frame.is_used(name)).map_or(String::new(), |name| format!(" |{name}|"));
            cases.braced(&format!(".{} =>{capture}", names::exact(&branch.name)), code, ",");
            runs_out |= arm_runs_out;
        }
        (cases, runs_out)
    }
}

/// An expression for how a call ended, with the block of its `catch` if it has one.
struct Ended {
    head: Term,
    handler: Option<Code>,
}

impl Ended {
    fn plain(head: Term) -> Ended {
        Ended { head, handler: None }
    }

    fn write(self, before: &str, code: &mut Code) {
        match self.handler {
            Some(handler) => code.braced(&format!("{before}{}", self.head), handler, ";"),
            None => code.line(format!("{before}{};", self.head)),
        }
    }
}
