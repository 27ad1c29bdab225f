//! What is known of values: for a binding once and for all, and for an obligation on each path.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::diagnostic::listed;
use crate::ir::{Expr, ModuleId, State, States};
use crate::name::Name;
use crate::source::Span;

/// Counts up as the walk goes on. It names an obligation, and tells what came before a block started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u32);

/// The states that a value may be in. There are several, or a variable, only where a parameter allows that.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// Empty where `variable` stands for any state.
    pub members: Vec<Member>,
    pub variable: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub home: ModuleId,
    pub name: Name,
    pub owed: bool,
}

/// The states of a value and of its fields.
#[derive(Clone, Debug, Default)]
pub struct Tracking {
    pub own: Own,
    /// Empty if no field has a state.
    pub fields: Vec<Tracking>,
    /// The obligations that a source has borrowed, and reads whenever it runs.
    pub leans_on: Vec<Tick>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Own {
    #[default]
    Stateless,
    /// Nobody here owes it, so nothing can change it.
    Plain(Rc<Standing>),
    /// Its state depends on the path.
    Obligation(Tick),
}

/// The obligations in scope on one path.
pub type Facts = BTreeMap<Tick, Rc<Fact>>;

#[derive(Clone, Debug)]
pub struct Fact {
    pub standing: Rc<Standing>,
    pub spent: bool,
    /// A consumed parameter in its state's home module, which is never discharged.
    pub settled: bool,
    /// Reads the value.
    pub place: Expr,
    /// When `place` was declared.
    pub held_since: Tick,
    /// When and where it was last issued, advanced or consumed.
    pub changed: (Tick, Span),
}

impl Member {
    pub fn is(&self, state: &State) -> bool {
        self.home == state.home && self.name == state.name
    }
}

impl Standing {
    /// What a value that passed through a slot with `states` is known to be.
    pub fn declared(states: &States) -> Standing {
        let member =
            |state: &State| Member { home: state.home, name: state.name.clone(), owed: state.consumes || state.issues };
        Standing { members: states.members.iter().map(member).collect(), variable: states.variable.clone() }
    }

    pub fn is_owed(&self) -> bool {
        self.members.iter().any(|member| member.owed)
    }

    /// The same states, as one who borrows the value sees them.
    pub fn borrowed(&self) -> Standing {
        let members = self.members.iter().map(|member| Member { owed: false, ..member.clone() }).collect();
        Standing { members, variable: self.variable.clone() }
    }

    /// Whether `states` lists every state that the value may be in.
    pub fn is_among(&self, states: &States) -> bool {
        let is_listed = |member: &Member| states.members.iter().any(|state| member.is(state));
        states.members.is_empty() || !self.members.is_empty() && self.members.iter().all(is_listed)
    }

    /// Whether `states` consumes the value in some state that it may be in.
    pub fn is_taken_by(&self, states: &States) -> bool {
        self.members.iter().any(|member| takes(states, member))
    }

    /// Whether `states` consumes the value in exactly those states in which it is owed.
    pub fn is_settled_by(&self, states: &States) -> bool {
        self.is_among(states) && self.members.iter().all(|member| member.owed == takes(states, member))
    }

    /// For messages: `` `open` `` or `` `view` and `instance` ``.
    pub fn words(&self) -> String {
        match (&self.variable, &self.members[..]) {
            (Some(variable), []) => format!("`{variable}`"),
            _ => listed(self.members.iter().map(|member| &member.name)).replace(" and ", " or "),
        }
    }
}

/// Whether passing through `states` hands over the obligation of a value in the state `member`.
fn takes(states: &States, member: &Member) -> bool {
    states.members.iter().any(|state| member.is(state) && (state.consumes || state.issues))
}

impl Tracking {
    pub fn field(&self, index: usize) -> Tracking {
        let field = self.fields.get(index).cloned().unwrap_or_default();
        Tracking { leans_on: [&self.leans_on[..], &field.leans_on].concat(), ..field }
    }

    /// The obligations of the value and of its fields, in declared order.
    pub fn obligations(&self) -> Vec<Tick> {
        let own = if let Own::Obligation(id) = self.own { Some(id) } else { None };
        own.into_iter().chain(self.fields.iter().flat_map(Tracking::obligations)).collect()
    }

    /// The obligations that its sources have borrowed, in any field.
    pub fn borrowed(&self) -> Vec<Tick> {
        self.leans_on.iter().copied().chain(self.fields.iter().flat_map(Tracking::borrowed)).collect()
    }
}

impl Fact {
    /// Whether a call must be inserted if nobody consumes it.
    pub fn is_due(&self) -> bool {
        !self.spent && !self.settled && self.standing.is_owed()
    }

    /// Whether two paths can go on as one without any change to this obligation.
    pub fn agrees(&self, other: &Fact) -> bool {
        self.spent == other.spent && (self.spent || self.standing == other.standing && self.settled == other.settled)
    }
}
