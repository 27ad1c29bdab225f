//! What the name of a callee means.

use std::rc::Rc;

use super::forms::{Form, library_form};
use super::scope::{Scope, Within};
use super::{Lowerer, builtins, library};
use crate::diagnostic::{Diagnostic, nearest};
use crate::ir::{ModuleId, TorId};
use crate::name::Name;
use crate::syntax::ast::{self, Qualified};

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

/// Whether the dotted `name` starts with a value.
fn is_method(name: &Name, scope: &Scope) -> bool {
    name.key.split_once('.').is_some_and(|(first, _)| first == "self" || scope.find(first).is_some())
}

impl Lowerer<'_> {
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
            (None, None) if scope.in_rust && is_method(name, scope) => unknown(
                "KORU040",
                format!("there is no tor `{name}`"),
                format!("a call of a Rust method goes in braces: `{{ {name}(..) }}`"),
            ),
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
        if !self.suggests() {
            return otherwise.into();
        }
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
}
