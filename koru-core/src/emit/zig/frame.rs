//! The Zig function that is being written: its variables, and the ways out of it.
//!
//! A pulse arm is a function of its own. What it uses of the code around it is captured, and a label that it does
//! not have is reached by an escape.

use std::collections::{HashMap, HashSet};

use super::code::{Code, Term};
use super::types::is_counted;
use super::{Emitter, names};
use crate::ir::{Ending, Expr, LabelId, LocalId, Type};

#[derive(Default)]
pub struct Frame {
    pub code: Code,
    own: HashSet<Variable>,
    /// The constants that were read, the variables that were written, and the labels that were named.
    used: HashSet<String>,
    pub constructs: HashMap<LabelId, Construct>,
    pub outside: Outside,
    /// How many places may return an error.
    pub faults: usize,
}

/// What the arms of one call need of the function that makes it.
#[derive(Default)]
pub struct Outside {
    pub captures: Vec<Variable>,
    pub escapes: Vec<Escape>,
}

/// The arm stores what it leaves with in the optional variable `name`, and abandons its callee.
pub struct Escape {
    pub exit: Exit,
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    State,
    /// The arms that the tor was called with.
    Arms,
    /// What the `Print` at this depth has gathered.
    Template(usize),
}

#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub ty: String,
    pub mutable: bool,
    /// The name stands for a pointer to it.
    pub indirect: bool,
    /// It is too large to copy into a capture.
    pub large: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Exit {
    pub label: LabelId,
    pub branch: Option<usize>,
}

#[derive(Clone)]
pub enum Construct {
    Function(Ending),
    Scope(String),
    Loop(String),
}

impl Slot {
    pub fn fixed(name: &str, ty: &str) -> Slot {
        Slot { name: name.into(), ty: ty.into(), mutable: false, indirect: false, large: false }
    }

    pub fn is_captured_by_address(&self) -> bool {
        self.mutable || self.large
    }
}

/// The label that a scope is left by in `branch`.
pub fn scope_label(scope: &str, branch: Option<usize>) -> String {
    branch.map_or(scope.into(), |branch| format!("{scope}_arm_{branch}"))
}

impl Frame {
    pub fn line(&mut self, line: impl Into<String>) {
        self.code.line(line);
    }

    pub fn mark_used(&mut self, name: &str) {
        self.used.insert(name.into());
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.used.contains(name)
    }

    /// `name`, or `_` if nothing used it.
    pub fn name_if_used<'n>(&self, name: &'n str) -> &'n str {
        if self.is_used(name) { name } else { "_" }
    }

    /// `label: ` if something named it.
    pub fn label_if_used(&self, label: &str) -> String {
        if self.is_used(label) { format!("{label}: ") } else { String::new() }
    }

    pub fn take_code(&mut self) -> Code {
        self.code.settle(&self.used);
        std::mem::take(&mut self.code)
    }
}

impl Emitter<'_> {
    /// Runs `write` on a fresh block, and gives that.
    pub(super) fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Code, T) {
        let outer = std::mem::take(&mut self.frame.code);
        let result = write(self);
        (std::mem::replace(&mut self.frame.code, outer), result)
    }

    /// A call of a method of `cx` that cannot fault.
    pub(super) fn runtime(&mut self, call: String) -> Term {
        self.frame.mark_used("cx");
        Term::atom(format!("cx.{call}"))
    }

    /// A call of a method of `cx` that can.
    pub(super) fn attempt(&mut self, call: String) -> Term {
        self.frame.faults += 1;
        Term::unary("try ", &self.runtime(call))
    }

    pub(super) fn introduce(&mut self, variable: Variable, slot: Slot) {
        self.frame.own.insert(variable);
        self.slots.insert(variable, slot);
    }

    /// Gives `local` its name, for a declaration that the caller writes.
    pub(super) fn introduce_local(&mut self, local: LocalId) -> Slot {
        let declared = &self.program[local];
        let (name, ty) = (self.locals.local(&declared.name.key), self.ty(&declared.ty));
        let large = matches!(declared.ty, Type::Array(..) | Type::Record(_) | Type::Optional(_));
        let slot = Slot { name, ty, mutable: self.facts.mutable.contains(&local), indirect: false, large };
        self.introduce(Variable::Local(local), slot.clone());
        slot
    }

    /// Declares `local` with a value that it `owns`, or that outlives it.
    pub(super) fn declare(&mut self, local: LocalId, value: &Term, owns: bool) {
        let slot = self.introduce_local(local);
        let counted = is_counted(&self.program[local].ty);
        let retains = counted && slot.mutable && !owns;
        let value = if retains { self.runtime(format!("retain({value})")) } else { value.clone() };
        self.frame.line(format!("{} = {value};", declaration(&slot)));
        self.follow_declaration(&slot, counted && (owns || retains));
    }

    pub(super) fn follow_declaration(&mut self, slot: &Slot, releases: bool) {
        if releases {
            self.release_later(&slot.name);
        } else {
            self.frame.code.discard(&slot.name, slot.mutable);
        }
    }

    pub(super) fn release_later(&mut self, name: &str) {
        let release = self.runtime(format!("release(&{name})"));
        self.frame.mark_used(name);
        self.frame.line(format!("defer {release};"));
    }

    /// The name under which a parameter or a capture such as `|item|` takes a borrowed value for `local`.
    pub(super) fn receive(&mut self, local: LocalId) -> String {
        if !self.facts.mutable.contains(&local) {
            return self.introduce_local(local).name;
        }
        let first = self.locals.local(&format!("first_{}", self.program[local].name.key));
        self.frame.mark_used(&first);
        self.declare(local, &Term::atom(&first), false);
        first
    }

    /// Evaluates `value` now, into a constant that the caller must use.
    pub(super) fn temporary(&mut self, hint: &str, value: &Expr) -> Term {
        let owned = self.owned(value);
        self.keep(hint, &value.ty, &owned)
    }

    /// A constant that owns `value`, and that the caller must use.
    pub(super) fn keep(&mut self, hint: &str, ty: &Type, value: &Term) -> Term {
        let (name, spelled) = (self.locals.local(hint), self.ty(ty));
        self.frame.line(format!("const {name}: {spelled} = {value};"));
        if is_counted(ty) {
            self.release_later(&name);
        }
        Term::atom(name)
    }

    pub(super) fn read(&mut self, variable: Variable) -> Term {
        let slot = self.slots[&variable].clone();
        if !self.frame.own.contains(&variable) {
            let captures = &mut self.frame.outside.captures;
            if !captures.contains(&variable) {
                captures.push(variable);
            }
            self.frame.mark_used("self");
            return Term::atom(format!("self.{}{}", slot.name, if slot.is_captured_by_address() { ".*" } else { "" }));
        }
        if slot.indirect || !slot.mutable {
            self.frame.mark_used(&slot.name);
        }
        Term::atom(format!("{}{}", slot.name, if slot.indirect { ".*" } else { "" }))
    }

    /// [`Self::read`], for a write or for its address.
    pub(super) fn write(&mut self, variable: Variable) -> Term {
        if self.frame.own.contains(&variable) {
            self.frame.mark_used(&self.slots[&variable].name);
        }
        self.read(variable)
    }

    /// Leaves with `value`, which is owned, or starts a loop again.
    pub(super) fn jump(&mut self, exit: Exit, value: Option<(Term, &Type)>) {
        let spaced = |value: Option<String>| value.map_or(String::new(), |value| format!(" {value}"));
        let term = value.as_ref().map(|(term, _)| term.to_string());
        match self.frame.constructs.get(&exit.label).cloned() {
            Some(Construct::Function(ending)) => {
                self.frame.line(format!("return{};", spaced(returned(&ending, exit.branch, term))))
            }
            Some(Construct::Scope(scope)) => {
                let label = scope_label(&scope, exit.branch);
                self.frame.line(format!("break :{label}{};", spaced(term)));
                self.frame.mark_used(&label);
            }
            Some(Construct::Loop(label)) => {
                self.frame.line(format!("continue :{label};"));
                self.frame.mark_used(&label);
            }
            None => self.escape(exit, value),
        }
    }

    fn escape(&mut self, exit: Exit, value: Option<(Term, &Type)>) {
        let (term, ty) = value.unwrap_or((Term::atom("{}"), &Type::Unit));
        // A bare `null` would say that the arm has not left.
        let term = if matches!(ty, Type::Optional(_) | Type::Table(_)) { self.typed(ty, &term) } else { term };
        let escapes = &mut self.frame.outside.escapes;
        let known = escapes.iter().position(|escape| escape.exit == exit).unwrap_or_else(|| {
            escapes.push(Escape { exit, name: self.locals.local("leaving"), ty: ty.clone() });
            escapes.len() - 1
        });
        let store = format!("self.{}.* = {term};", escapes[known].name);
        self.frame.mark_used("self");
        self.frame.line(store);
        self.frame.line("return error.Abandoned;");
    }
}

pub fn declaration(slot: &Slot) -> String {
    format!("{} {}: {}", if slot.mutable { "var" } else { "const" }, slot.name, slot.ty)
}

fn returned(ending: &Ending, branch: Option<usize>, value: Option<String>) -> Option<String> {
    match (branch.map(|branch| names::exact(&ending.branches[branch].name)), value) {
        (Some(branch), Some(value)) => Some(format!(".{{ .{branch} = {value} }}")),
        (Some(branch), None) => Some(format!(".{branch}")),
        (None, None) if !ending.branches.is_empty() => Some("null".into()),
        (None, value) => value,
    }
}
