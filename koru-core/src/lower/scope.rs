//! What is in reach at one place in a flow. A scope never changes, so captured syntax can keep the one it stood in.

use std::collections::HashMap;
use std::rc::Rc;

use super::names::Names;
use crate::ir::{Contract, Ending, Expr, ExprKind, LabelId, LocalId, ModuleId, Op, TorId};
use crate::name::Name;

#[derive(Clone)]
pub struct Scope {
    pub module: ModuleId,
    /// The text here may hold Rust.
    pub in_rust: bool,
    pub within: Within,
    pub owner: Option<Rc<Owner>>,
    /// Calls here make no transitions.
    pub opaque: bool,
    /// It is in code that a transform gave.
    pub expansion: Option<Rc<super::fragments::Expansion>>,
    names: Names,
}

/// The kind of item that a flow is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    /// A constant, a default or a type.
    Declaration,
    Statement,
    /// With the label of its body.
    Tor(TorId, LabelId),
    Observer,
    Test,
}

/// What `->` and `=>` answer.
pub struct Owner {
    pub label: LabelId,
    pub kind: OwnerKind,
    /// For messages: `` `load` `` or ``the arm of `! pick` ``.
    pub title: String,
    pub ending: Ending,
    pub outer: Option<Rc<Owner>>,
    places: HashMap<Rc<str>, usize>,
}

impl Owner {
    /// The number of the branch `name`.
    pub fn place(&self, name: &Name) -> Option<usize> {
        self.places.get(&name.key).copied()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnerKind {
    Tor,
    Pulse,
    Statement,
    /// Nothing may leave an observer.
    Observer,
}

#[derive(Clone)]
pub enum Entry {
    Binding(Binding),
    Label(Rc<Label>),
    /// This optional effect is known to be present.
    Tested(usize),
}

#[derive(Clone)]
pub struct Binding {
    pub name: Name,
    /// Usually a local. A quote's `$name` is a constant.
    pub value: Expr,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Parameter,
    /// A whole result or payload of a declared tor, which an open parameter may take.
    Whole,
    Plain,
    Cell,
}

pub struct Label {
    pub name: Name,
    pub id: LabelId,
    pub contract: Rc<Contract>,
    pub tor: Option<TorId>,
    /// This round's argument for each parameter.
    pub vars: Vec<LocalId>,
    /// The owner that it stands in, which a jump may not leave.
    pub owner: Option<LabelId>,
}

impl Scope {
    pub fn new(module: ModuleId, in_rust: bool) -> Scope {
        Scope {
            module,
            in_rust,
            within: Within::Declaration,
            owner: None,
            opaque: false,
            expansion: None,
            names: Names::default(),
        }
    }

    pub fn with(&self, entry: Entry) -> Scope {
        Scope { names: self.names.with(entry), ..self.clone() }
    }

    pub fn binding(&self, name: Name, value: Expr, role: Role) -> Scope {
        self.with(Entry::Binding(Binding { name, value, role }))
    }

    pub fn owned_by(&self, label: LabelId, kind: OwnerKind, title: String, ending: Ending) -> Scope {
        let places = ending.branches.iter().enumerate().map(|(at, branch)| (branch.name.key.clone(), at)).collect();
        let owner = Owner { label, kind, title, ending, outer: self.owner.clone(), places };
        Scope { owner: Some(Rc::new(owner)), ..self.clone() }
    }

    /// Innermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.names.entries()
    }

    /// Innermost first.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.entries().filter_map(|entry| if let Entry::Binding(binding) = entry { Some(binding) } else { None })
    }

    pub fn find(&self, key: &str) -> Option<&Binding> {
        self.names.binding(key)
    }

    pub fn labels(&self) -> impl Iterator<Item = &Rc<Label>> {
        self.names.marks().filter_map(|entry| if let Entry::Label(label) = entry { Some(label) } else { None })
    }

    pub fn label(&self, key: &str) -> Option<&Rc<Label>> {
        self.labels().find(|label| label.name.is(key))
    }

    /// Whether the optional effect with this number is known to be present.
    pub fn is_tested(&self, effect: usize) -> bool {
        self.names.marks().any(|entry| matches!(entry, Entry::Tested(tested) if *tested == effect))
    }

    /// The tor being implemented.
    pub fn tor(&self) -> Option<TorId> {
        if let Within::Tor(tor, _) = self.within { Some(tor) } else { None }
    }

    /// What `=>` answers: it passes through the arms of effects that have no answers.
    pub fn finishing_owner(&self) -> Option<&Owner> {
        let mut owners = std::iter::successors(self.owner.as_deref(), |owner| owner.outer.as_deref());
        owners.find(|owner| owner.kind != OwnerKind::Pulse || !owner.ending.branches.is_empty())
    }

    /// This scope where `condition` holds, and with it each presence test that it requires.
    pub fn assuming(&self, condition: &Expr) -> Scope {
        match &condition.kind {
            ExprKind::Present(effect) => self.with(Entry::Tested(*effect)),
            ExprKind::Op(Op::And, both) => both.iter().fold(self.clone(), |scope, part| scope.assuming(part)),
            _ => self.clone(),
        }
    }

    /// The bindings that this scope adds to `earlier`, innermost first.
    pub fn bindings_since(&self, earlier: &Scope) -> Vec<Binding> {
        let last = earlier.bindings().next();
        self.bindings().take_while(|binding| !last.is_some_and(|last| std::ptr::eq(last, *binding))).cloned().collect()
    }

    pub fn owner_label(&self) -> Option<LabelId> {
        self.owner.as_ref().map(|owner| owner.label)
    }
}
