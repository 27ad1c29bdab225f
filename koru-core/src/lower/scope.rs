//! What is in reach at one place in a flow. A scope never changes, so captured syntax can keep the one it stood in.

use std::rc::Rc;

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
    names: Option<Rc<Link>>,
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
    /// A row of a store or a cell of a grid, which the store library numbers.
    Row(Name, usize),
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

struct Link {
    entry: Entry,
    outer: Option<Rc<Link>>,
}

impl Drop for Link {
    /// A long chain of binds must not be dropped by recursion.
    fn drop(&mut self) {
        let mut outer = self.outer.take();
        while let Some(mut link) = outer.and_then(Rc::into_inner) {
            outer = link.outer.take();
        }
    }
}

impl Scope {
    pub fn new(module: ModuleId, in_rust: bool) -> Scope {
        Scope { module, in_rust, within: Within::Declaration, owner: None, opaque: false, expansion: None, names: None }
    }

    pub fn with(&self, entry: Entry) -> Scope {
        Scope { names: Some(Rc::new(Link { entry, outer: self.names.clone() })), ..self.clone() }
    }

    pub fn binding(&self, name: Name, value: Expr, role: Role) -> Scope {
        self.with(Entry::Binding(Binding { name, value, role }))
    }

    pub fn owned_by(&self, label: LabelId, kind: OwnerKind, title: String, ending: Ending) -> Scope {
        Scope { owner: Some(Rc::new(Owner { label, kind, title, ending, outer: self.owner.clone() })), ..self.clone() }
    }

    /// Innermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.names.as_deref(), |link| link.outer.as_deref()).map(|link| &link.entry)
    }

    /// Innermost first.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.entries().filter_map(|entry| if let Entry::Binding(binding) = entry { Some(binding) } else { None })
    }

    pub fn find(&self, key: &str) -> Option<&Binding> {
        self.bindings().find(|binding| binding.name.is(key))
    }

    pub fn labels(&self) -> impl Iterator<Item = &Rc<Label>> {
        self.entries().filter_map(|entry| if let Entry::Label(label) = entry { Some(label) } else { None })
    }

    pub fn label(&self, key: &str) -> Option<&Rc<Label>> {
        self.labels().find(|label| label.name.is(key))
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
