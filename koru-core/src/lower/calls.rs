//! The steps for one call of a tor, a form or a Rust step.

use std::rc::Rc;

use super::Lowerer;
use super::forms::{Form, Site, SiteKind};
use super::scope::Role;
use super::targets::Target;
use crate::diagnostic::Diagnostic;
use crate::ir::{Arg, Block, Call, Callee, Contract, Expr, Step, Then, TorId};
use crate::syntax::ast::{self, Part};

impl Lowerer<'_> {
    /// Lowers the call of `site`. Gives its result and, if the compiler evaluates it, its step limit.
    pub(super) fn call(&mut self, site: &mut Site<'_>, out: &mut Block) -> (Option<Expr>, Option<Option<u64>>) {
        let target = self.target(&site.call.callee, &site.scope);
        let tor = if let Target::Tor(tor) = target { Some(tor) } else { None };
        let early = self.step_limit(site, tor);
        site.kind = match target {
            Target::Builtin(_) => SiteKind::Builtin,
            Target::Rust => SiteKind::Rust,
            _ => SiteKind::Declared,
        };
        let is_seen = self.state.tapped
            && !site.scope.opaque
            && early.is_none()
            && !self.program[site.scope.module].name.starts_with("std/");
        (site.early, site.label, site.observed) = (early.is_some(), None, self.tor_of(&target).filter(|_| is_seen));
        self.check_await(site, &target);
        let was_parallel = self.state.in_parallel;
        self.state.in_parallel |= site.is_parallel();
        let result = match target {
            Target::Tor(tor) => self.call_tor(site, tor, false, out),
            Target::Default(tor) => self.call_tor(site, tor, true, out),
            Target::Fire(effect) => self.fire(site, effect, out),
            Target::Builtin(form) => self.call_form(site, form, out),
            Target::Library(module, _, form) => {
                let is_store = matches!(&*self.program[module].name, "std/store" | "std/grid");
                self.state.naming_stores.extend(site.scope.tor().filter(|_| is_store));
                self.call_form(site, form, out)
            }
            Target::Rust => {
                self.enter_label(site, &Rc::default(), None, &mut []);
                let ast::Callee::Rust(code) = &site.call.callee else { return (None, None) };
                Some(self.rust_expr(&[Part::Code(code.to_rust())], site.span(), &site.scope))
            }
            Target::Unknown(fault) => {
                let fault = fault.map(|fault| value_as_step(site).unwrap_or(*fault));
                self.faults.extend(fault);
                self.call_unknown(site, out)
            }
        };
        self.state.in_parallel = was_parallel;
        (result, early)
    }

    /// `Some` if the compiler evaluates this call and its loop as one.
    fn step_limit(&mut self, site: &Site<'_>, tor: Option<TorId>) -> Option<Option<u64>> {
        if site.scope.tor().is_some_and(|tor| self.program[tor].mark("comptime").is_some())
            || tor.is_some_and(|tor| self.is_transform(tor))
        {
            return None;
        }
        let written = super::contracts::marks(&site.call.annotations).into_iter().find(|mark| mark.name.is("comptime"));
        let mark =
            written.or_else(|| self.program[tor.filter(|_| site.call.label.is_some())?].mark("comptime").cloned())?;
        Some(self.written_limit(&mark))
    }

    fn check_await(&mut self, site: &Site<'_>, target: &Target) {
        let is_async = matches!(target, Target::Tor(tor) | Target::Default(tor) if self.program[*tor].rust.is_async);
        match site.call.awaited {
            None if is_async => self.error(
                "KORU331",
                site.span(),
                format!("{} is an `async tor`, and this call does not await it", site.title()),
                "write `.await` after the arguments",
            ),
            Some(span) if !is_async && !matches!(target, Target::Unknown(_)) => {
                let help = if matches!(target, Target::Fire(_)) {
                    "a fire awaits by itself, so remove the `.await`"
                } else {
                    "remove the `.await`"
                };
                self.error("KORU331", span, format!("{} is not an `async tor`", site.title()), help);
            }
            _ => {}
        }
    }

    fn call_form(&mut self, site: &mut Site<'_>, form: Form, out: &mut Block) -> Option<Expr> {
        let result = form(self, site, out);
        if let (Some(label), None) = (&site.call.label, &site.label) {
            self.error(
                "PARSE003",
                label.span,
                format!("{} cannot have a label", site.title()),
                "label a call of a declared tor",
            );
            site.give_up();
        }
        site.observed = site.observed.filter(|&tor| self.program[tor].contract.ending.branches.is_empty());
        if let Some(result) = &result {
            self.observe_as(
                site,
                &Contract { ending: crate::ir::Ending::result(result.ty.clone()), ..Contract::default() },
            );
        }
        result
    }

    fn call_tor(&mut self, site: &mut Site<'_>, declared: TorId, default: bool, out: &mut Block) -> Option<Expr> {
        let contract = self.program[declared].contract.clone();
        let tor = self.implementation(site, declared, default);
        let (state, written) = self.state_argument(site, declared);
        let args = self.arguments(site, &written, &contract.params);
        if self.program[declared].mark("comptime").is_some() {
            site.observed = None;
            if self.is_transform(declared) && self.expands_here(site) {
                return self.expand(site, tor, args, out);
            }
        }
        if let Some((running, passed)) = &mut site.running {
            let is_running = |arg: &Arg| {
                arg.value.root().or(arg.value.operands().first()).and_then(Expr::as_local) == Some(*running)
                    && arg.value.ty.same(&self.program[*running].ty)
            };
            *passed = args
                .iter()
                .any(|arg| is_running(arg) && contract.params[arg.param].name == self.program[*running].name);
        }
        let result = self.invoke(
            site,
            state.map_or(Callee::Tor(tor), |state| Callee::Stateful(tor, state)),
            &contract,
            args,
            out,
        );
        if self.program.is_library(declared) && self.program[declared].mark("diverges").is_some() {
            out.push(Step::trap("a call that never returns has returned", site.span()));
        }
        result
    }

    /// Pushes a call of `callee` with its arms, and gives its result.
    pub fn invoke(
        &mut self,
        site: &mut Site<'_>,
        callee: Callee,
        contract: &Rc<Contract>,
        mut args: Vec<Arg>,
        out: &mut Block,
    ) -> Option<Expr> {
        let tor = if let Callee::Tor(tor) | Callee::Stateful(tor, _) = callee {
            Some(self.program[tor].declared)
        } else {
            None
        };
        self.enter_label(site, contract, tor, &mut args);
        self.invoke_labelled(site, callee, contract, args, out)
    }

    pub(super) fn invoke_labelled(
        &mut self,
        site: &mut Site<'_>,
        callee: Callee,
        contract: &Contract,
        args: Vec<Arg>,
        out: &mut Block,
    ) -> Option<Expr> {
        let (cover, ending, span) = (self.cover(site, contract), &contract.ending, site.span());
        let pulses = (0..contract.effects.len()).map(|effect| self.pulse_arm(site, &cover, effect)).collect();
        let result = ending.result.as_ref().map(|slot| self.program.temporary("_", slot.ty.clone(), span));

        let then = Then {
            result,
            arms: (0..ending.branches.len()).map(|terminal| self.terminal(site, &cover, terminal)).collect(),
            may_skip: !ending.branches.is_empty() && ending.may_run_out(),
        };
        let parallel = site.is_parallel();
        let call = Call { callee, args, pulses, then, abandoned: Block::new(), parallel };

        site.observed = site.observed.filter(|_| ending.branches.is_empty());
        out.push(call.at(span));
        result.map(|local| self.program.read(local, span))
    }

    /// The arms of an unknown callee are still read, for their own faults and for the other blocks that they call.
    fn call_unknown(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let unknown = Expr::error(site.span());
        site.give_up();
        if site.is_last {
            let known = self.faults.len();
            for arm in site.arms.clone() {
                let mut scope = site.scope.clone();
                self.optional_pattern(arm.pattern(), Some(&unknown), Role::Plain, &mut scope);
                // The block must say whether they reach a store before it hears of the callee.
                let body = self.chain(&arm.body, &scope, Some(unknown.clone()), false);
                out.extend(
                    self.state.incomplete.then(|| Step::branch(Expr::bool(false, arm.span), body, Block::new())),
                );
            }
            // What the arms may bind, answer or jump to is not known.
            let kept: Vec<_> = self
                .faults
                .drain(known..)
                .filter(|fault| fault.code.starts_with("PARSE") || fault.code == "KORU040")
                .collect();
            self.faults.extend(kept);
        }
        out.push(Step::trap("unknown tor", site.span()));
        Some(unknown)
    }
}

/// The fault of an unknown callee that is a binding, or a field of one.
fn value_as_step(site: &Site<'_>) -> Option<Diagnostic> {
    let ast::Callee::Named(ast::Qualified { module: None, name }) = &site.call.callee else { return None };
    site.scope.find(name.key.split('.').next()?).filter(|_| site.call.is_bare())?;
    let help = format!("write `-> {name}` to give a result, or `=> branch {name}` to end in a branch");
    Some(Diagnostic::error("KORU103", name.span, format!("`{name}` is a value, and only a step can stand here"), help))
}
