//! What a callee takes, fires and ends in.

use std::rc::Rc;

use proc_macro2::TokenStream;

use super::{Expr, ModuleId, Record, Type};
use crate::name::Name;
use crate::source::Span;

/// Declared tors, builtins, fires and library calls all have one, so one coverage rule serves them all.
#[derive(Clone, Debug, Default)]
pub struct Contract {
    pub params: Vec<Param>,
    pub effects: Vec<Effect>,
    pub ending: Ending,
    /// The records that it spells, under their Rust names.
    pub records: Vec<(Rc<str>, Rc<Record>)>,
}

/// How a tor, or the arm of an effect, ends: in a result, in one of some branches, or in neither.
#[derive(Clone, Debug, Default)]
pub struct Ending {
    pub result: Option<Slot>,
    /// Terminals, or the answers of an effect.
    pub branches: Vec<Branch>,
}

/// A type where a contract spells it.
#[derive(Clone, Debug)]
pub struct Slot {
    pub ty: Type,
    pub states: Option<Rc<States>>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Name,
    pub slot: Slot,
    pub default: Option<Expr>,
    /// Declared `mut`.
    pub mutable: bool,
    /// The argument is a place, which the callee reads and writes in place. Only passes make these.
    pub in_place: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// `| ?!name`: reaching it unarmed panics.
    Panics,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub name: Name,
    pub payload: Option<Slot>,
    pub need: Need,
    /// Marked `#[from]`: `?` ends in it.
    pub from: bool,
    pub attributes: TokenStream,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub pulse: Branch,
    /// What the arm resumes with.
    pub resume: Ending,
}

/// The `<...>` after a type.
#[derive(Debug)]
pub struct States {
    /// `M` in `<M: a|b>`.
    pub variable: Option<Name>,
    /// Empty for `<M: _>`.
    pub members: Vec<State>,
    /// The whole type.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct State {
    pub home: ModuleId,
    pub name: Name,
    /// `<!s>`
    pub consumes: bool,
    /// `<s!>`
    pub issues: bool,
}

impl Slot {
    pub fn of(ty: Type) -> Slot {
        Slot { ty, states: None }
    }
}

impl Param {
    pub fn new(name: Name, ty: Type) -> Param {
        Param { name, slot: Slot::of(ty), default: None, mutable: false, in_place: false }
    }
}

impl Branch {
    pub fn new(name: Name, payload: Option<Type>, need: Need) -> Branch {
        Branch { name, payload: payload.map(Slot::of), need, from: false, attributes: TokenStream::new() }
    }

    pub fn ty(&self) -> Option<&Type> {
        self.payload.as_ref().map(|slot| &slot.ty)
    }
}

impl Effect {
    /// An effect whose arm resumes with nothing.
    pub fn plain(pulse: Branch) -> Effect {
        Effect { pulse, resume: Ending::default() }
    }

    pub fn is_optional(&self) -> bool {
        self.pulse.need != Need::Required
    }
}

impl Ending {
    pub fn result(ty: Type) -> Ending {
        Ending { result: Some(Slot::of(ty)), branches: Vec::new() }
    }

    pub fn branches(branches: Vec<Branch>) -> Ending {
        Ending { result: None, branches }
    }

    pub fn is_void(&self) -> bool {
        self.result.is_none() && self.branches.is_empty()
    }

    /// Whether it may end with no value and in no branch.
    pub fn may_run_out(&self) -> bool {
        self.result.is_none() && self.branches.iter().all(|branch| branch.need != Need::Required)
    }

    pub fn position(&self, name: &Name) -> Option<usize> {
        self.branches.iter().position(|branch| branch.name == *name)
    }

    /// What Rust calls the variant of this branch.
    pub fn title(&self, branch: usize) -> String {
        self.branches[branch].name.camel_among(self.branches.iter().map(|other| &other.name))
    }

    /// The types of the result and of the payloads.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.result.iter().map(|slot| &slot.ty).chain(self.branches.iter().filter_map(Branch::ty))
    }
}

impl Contract {
    /// What Rust calls this effect in the names of types and variants.
    pub fn effect_title(&self, effect: usize) -> String {
        self.effects[effect].pulse.name.camel_among(self.effects.iter().map(|other| &other.pulse.name))
    }
}
