//! One call: what its name means, and the steps for a tor, a fire or a Rust step.

use std::rc::Rc;

use super::forms::{Form, Site, SiteKind, library_form};
use super::scope::{Entry, Role, Scope, Within};
use super::{Lowerer, builtins, library};
use crate::diagnostic::{Diagnostic, nearest};
use crate::ir::{Arg, Arm, Block, Branch, Call, Callee, Contract, Expr, ModuleId, Op, Param, Step, Then, TorId, Type};
use crate::name::Name;
use crate::syntax::ast::{self, Part, Qualified};

pub enum Target {
    Tor(TorId),
    /// The implementation that an override reaches by `.default`.
    Default(TorId),
    Fire(usize),
    Builtin(Form),
    Library(ModuleId, Name, Form),
    Rust,
    /// Its fault, unless it is another block's tor that has not been heard from.
    Unknown(Option<Box<Diagnostic>>),
}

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
        let result = match target {
            Target::Tor(tor) => self.call_tor(site, tor, false, out),
            Target::Default(tor) => self.call_tor(site, tor, true, out),
            Target::Fire(effect) => self.fire(site, effect, out),
            Target::Builtin(form) | Target::Library(.., form) => self.call_form(site, form, out),
            Target::Rust => {
                self.enter_label(site, &Rc::default(), None, &mut []);
                let ast::Callee::Rust(code) = &site.call.callee else { return (None, None) };
                Some(self.rust_expr(&[Part::Code(code.to_rust())], site.span(), &site.scope))
            }
            Target::Unknown(fault) => {
                self.faults.extend(fault.map(|fault| *fault));
                self.call_unknown(site, out)
            }
        };
        (result, early)
    }

    pub fn target(&mut self, callee: &ast::Callee, scope: &Scope) -> Target {
        let Qualified { module, name } = match callee {
            ast::Callee::Rust(_) => return Target::Rust,
            ast::Callee::Path(path, name) => return self.foreign_target(path.clone(), name, scope),
            ast::Callee::Named(named) => match self.inserted_target(named, scope) {
                Some(target) => return target,
                None => named,
            },
        };
        let name = &self.inserted_name(name, scope);
        let unknown = |code, message: String, help: String| {
            Target::Unknown(Some(Diagnostic::error(code, name.span, message, help).into()))
        };
        if let Some(written) = module {
            let Some(module) = self.find_module(written, scope.module) else {
                return unknown(
                    "KORU040",
                    format!("the module `{written}` is not imported"),
                    format!("add `import {written}`"),
                );
            };
            return match self.in_module(module, name) {
                Some(Target::Tor(tor))
                    if !self.program[tor].public && module != scope.module && scope.within != Within::Test =>
                {
                    unknown(
                        "KORU044",
                        format!("`{name}` is private to `{written}`"),
                        format!("declare it as `pub tor {name}`"),
                    )
                }
                Some(target) => target,
                None => unknown(
                    "KORU040",
                    format!("`{written}` has no tor `{name}`"),
                    self.suggest_tor(module, name, "check the name against that module"),
                ),
            };
        }
        let own = self.effect_named(name, scope).map(Target::Fire).or_else(|| self.in_module(scope.module, name));
        match (own.or_else(|| builtins::form(&name.key).map(Target::Builtin)), library::bare_form(&name.key)) {
            (Some(target), _) => target,
            (None, Some((home, form))) => match self.find_module(&Name::new(home, name.span), scope.module) {
                Some(module) => Target::Library(module, name.clone(), form),
                None if scope.in_rust && !name.key.contains('.') => {
                    self.foreign_target(self.rust_name(name), name, scope)
                }
                None => unknown("KORU040", format!("`{name}` is part of `{home}`"), format!("add `import {home}`")),
            },
            (None, None) if scope.in_rust => self.foreign_target(self.rust_name(name), name, scope),
            (None, None) => unknown(
                "KORU040",
                format!("there is no tor `{name}`"),
                self.suggest_tor(scope.module, name, &library::advice_on_unknown(name)),
            ),
        }
    }

    fn in_module(&self, module: ModuleId, name: &Name) -> Option<Target> {
        let tors = &self.namespace(module).tors;
        let overridden =
            || name.key.strip_suffix(".default").and_then(|base| tors.get(base)).map(|&tor| Target::Default(tor));
        let form = || {
            library_form(&self.program[module].name, &name.key).map(|form| Target::Library(module, name.clone(), form))
        };
        form().or_else(|| tors.get(&name.key).map(|&tor| Target::Tor(tor))).or_else(overridden)
    }

    pub fn suggest_tor(&self, module: ModuleId, name: &Name, otherwise: &str) -> String {
        let mut known: Vec<_> = self.namespace(module).tors.keys().map(|key| key.replace('_', "-")).collect();
        known.extend(library::form_names(&self.program[module].name).map(String::from));
        known.sort();
        nearest(&name.text, known, otherwise)
    }

    /// The tor that taps know `target` as. A library form gets a declaration for that alone.
    pub(super) fn tor_of(&mut self, target: &Target) -> Option<TorId> {
        let tor = match target {
            Target::Tor(tor) | Target::Default(tor) => *tor,
            Target::Library(module, name, _) if self.state.tapped => {
                let Lowerer { program, state, .. } = self;
                *state.modules[module.0 as usize]
                    .tors
                    .entry(name.key.clone())
                    .or_insert_with(|| program.declare(name.clone(), *module, Rc::default()))
            }
            _ => return None,
        };
        self.program[tor].mark("opaque").is_none().then_some(tor)
    }

    /// The tor that `step` calls, as the destination of a transition.
    pub(super) fn destination(&mut self, step: Option<&ast::Step>, scope: &Scope) -> Option<TorId> {
        match &step.filter(|_| self.state.tapped)?.kind {
            ast::StepKind::Call(call) => {
                let target = self.target(&call.callee, scope);
                self.tor_of(&target)
            }
            ast::StepKind::Jump { label, .. } => self.tor_of(&Target::Tor(scope.label(&label.key)?.tor?)),
            ast::StepKind::Group(inner) => self.destination(inner.steps.first(), scope),
            ast::StepKind::Discard | ast::StepKind::Return(_) | ast::StepKind::Finish { .. } => None,
        }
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
        let limit = mark.argument.replace([' ', '_'], "").strip_prefix("steps:").and_then(|steps| steps.parse().ok());
        if limit.is_none() && !mark.argument.is_empty() {
            self.error(
                "PARSE003",
                mark.name.span,
                "`comptime` takes only a step limit",
                "write `[comptime(steps: 50_000_000)]`",
            );
        }
        Some(limit)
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
        let (observed, known) = (site.observed.take(), site.run.declared.len());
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
        site.observed = observed.filter(|_| result.is_none() && site.run.declared.len() == known);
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

    fn invoke_labelled(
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
        let payload = |branch: &Branch| Arm {
            payload: branch.ty().map(|ty| self.program.temporary("_", ty.clone(), span)),
            body: Block::new(),
        };
        let then = Then {
            result,
            arms: ending.branches.iter().map(payload).collect(),
            may_skip: !ending.branches.is_empty() && ending.may_run_out(),
        };
        let parallel = site.call.annotations.iter().any(|annotation| annotation.name.is("parallel"));
        let mut call = Call { callee, args, pulses, then, abandoned: Block::new(), parallel };
        for (terminal, arm) in call.then.arms.iter_mut().enumerate() {
            *arm = self.terminal(site, &cover, terminal, arm.payload);
        }
        site.observed = site.observed.filter(|_| ending.branches.is_empty());
        out.push(call.at(span));
        result.map(|local| self.program.read(local, span))
    }

    fn fire(&mut self, site: &mut Site<'_>, index: usize, out: &mut Block) -> Option<Expr> {
        let effect = self.program[site.scope.tor()?].contract.effects[index].clone();
        let (name, span, scope, written) = (&effect.pulse.name, site.span(), site.scope.clone(), &site.call.args);
        let is_tested = scope.entries().any(|entry| matches!(entry, Entry::Tested(tested) if *tested == index));
        if effect.is_optional() && !effect.resume.is_void() && !is_tested {
            self.error(
                "KORU130",
                span,
                format!("`{name}` resumes, and the caller may have no arm for it"),
                format!("fire it under `if({name})`, in `| then`"),
            );
        }
        let arriving = site.arriving.take();
        let is_whole = |record: &crate::ir::Record| matches!(&written[..], [arg] if arg.label.is_none() && arg.value.pun().is_none_or(|pun| record.position(pun).is_none()) && self.may_be_record(&arg.value, &scope));
        let record = effect
            .pulse
            .ty()
            .and_then(|ty| if let Type::Record(record) = ty { Some(record) } else { None })
            .filter(|record| !is_whole(record));
        let params: Vec<_> = match record {
            Some(record) => {
                record.fields.iter().map(|field| Param::new(field.name.clone(), field.ty.clone())).collect()
            }
            None => effect.pulse.ty().map(|ty| Param::new(Name::new("expr", span), ty.clone())).into_iter().collect(),
        };
        let mut args = match (record, effect.pulse.ty()) {
            (None, Some(ty)) if written.is_empty() => vec![self.refuse(
                "KORU030",
                span,
                format!("`{name}` carries a `{ty}`"),
                format!("write `{name}(value)`"),
            )],
            (None, Some(ty)) => vec![
                self.bare_operand(site, &[], &format!("{name}(value)"))
                    .map_or(Expr::error(span), |arg| self.value(&arg.value, ty, &scope)),
            ],
            (None, None) if !written.is_empty() => {
                self.error("KORU030", span, format!("`{name}` carries nothing"), format!("write `{name}()`"));
                Vec::new()
            }
            _ => Vec::new(),
        }
        .into_iter()
        .map(|value| Arg { param: 0, value })
        .collect();
        if record.is_some() {
            args = self.arguments(site, written, &params);
        } else {
            self.refuse_block(site);
        }
        site.arriving = arriving;
        let contract = Rc::new(Contract { params, ending: effect.resume.clone(), ..Contract::default() });
        self.enter_label(site, &contract, None, &mut args);
        if let Some(record) = record {
            let (places, values) = args.into_iter().map(|arg| (arg.param, arg.value)).unzip();
            args =
                vec![Arg { param: 0, value: Expr::op(Op::Record(places), values, Type::Record(record.clone()), span) }];
        }
        self.invoke_labelled(site, Callee::Fire(index), &contract, args, out)
    }

    /// Whether a bare operand can be meant as a whole record, and not as a pun that missed.
    fn may_be_record(&self, value: &ast::Expr, scope: &Scope) -> bool {
        let bound = value.name().and_then(|name| scope.find(&name.key));
        bound.is_none_or(|binding| matches!(binding.value.ty, Type::Record(_)) || binding.value.ty.is_opaque())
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
                self.chain(&arm.body, &scope, Some(unknown.clone()), false);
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
