//! Handing values over: to parameters, which borrow or consume, and to outputs, which issue.

use std::rc::Rc;

use super::Walker;
use super::facts::{Facts, Own, Standing, Tick, Tracking};
use super::spelling::fields;
use super::values::{Variables, path, unconverted};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, ExprKind, HostPart, Op, Slot, States, TorId};
use crate::source::Span;

/// What the arguments of one call did.
#[derive(Default)]
pub struct Passed {
    pub consumed: Vec<Consumed>,
    pub variables: Variables,
}

pub struct Consumed {
    pub id: Tick,
    /// The binding or field path that the argument named, if it is one.
    pub named: Option<Expr>,
}

/// One state list of a slot, and the part of a value that meets it.
struct Meeting {
    states: Option<Rc<States>>,
    own: Own,
    /// That part, or the whole value where it is not written out.
    expr: Expr,
}

/// How a value leaves the code that holds it.
#[derive(Clone, Copy)]
pub enum Leaving {
    /// For good: what was received since this tick is discharged straight afterwards.
    Since(Tick),
    /// For the length of one fire.
    Lent,
}

/// The `x` of Rust's `&x` or `&mut x`, whose state a reference to it has too.
pub fn referent(value: &Expr) -> Option<&Expr> {
    let ExprKind::Host(code, operands) = &value.kind else { return None };
    let [HostPart::Tokens(prefix), HostPart::Place(0)] = &code.parts[..] else { return None };
    prefix.to_string().starts_with('&').then(|| &operands[0])
}

fn meetings(slot: &Slot, tracking: &Tracking, expr: &Expr, found: &mut Vec<Meeting>) {
    found.push(Meeting { states: slot.states.clone(), own: tracking.own.clone(), expr: expr.clone() });
    for (at, field) in fields(&slot.ty).enumerate() {
        let part = match &expr.kind {
            ExprKind::Op(Op::Record(places), operands) => {
                places.iter().position(|&place| place == at).map(|operand| operands[operand].clone())
            }
            _ => path(expr).map(|_| expr.clone().field(at)),
        };
        meetings(&field, &tracking.field(at), part.as_ref().unwrap_or(expr), found);
    }
}

impl Walker<'_, '_> {
    fn meetings(&self, slot: &Slot, value: &Expr) -> Vec<Meeting> {
        let mut found = Vec::new();
        meetings(slot, &self.tracking(value), value, &mut found);
        found
    }

    /// Passes each value to its slot, which is described in words for messages.
    pub(super) fn pass<'e>(
        &mut self,
        args: impl IntoIterator<Item = (&'e Expr, &'e Slot, String)>,
        at: Span,
        facts: &mut Facts,
    ) -> Passed {
        let (mut passed, mut handed) = (Passed::default(), Vec::new());
        for (value, slot, taker) in args {
            let known = passed.consumed.len();
            for meeting in self.meetings(slot, referent(value).filter(|_| slot.states.is_some()).unwrap_or(value)) {
                self.meet(&meeting, &taker, at, &mut passed, facts);
            }
            handed.push((value, passed.consumed[known..].iter().map(|consumed| consumed.id).collect::<Vec<_>>()));
        }
        // Only now, since a later argument may consume what an earlier one mentions.
        handed.into_iter().for_each(|(value, ids)| self.mention(value, &ids, at, facts));
        passed
    }

    fn meet(&mut self, meeting: &Meeting, taker: &str, at: Span, passed: &mut Passed, facts: &mut Facts) {
        let Some(states) = &meeting.states else { return };
        if let Own::Obligation(id) = meeting.own
            && let Some(fact) = facts.get(&id).filter(|fact| fact.spent).cloned()
        {
            return self.report_spent(&meeting.expr, &fact, at);
        }
        let Some(standing) = self.fitting(meeting, states, taker, at, facts) else { return };
        if let Some(variable) = &states.variable {
            let bound = passed.variables.entry(variable.key.clone()).or_insert_with(|| standing.borrowed().into());
            if **bound != standing.borrowed() {
                let message =
                    format!("`{variable}` is {} in one argument and {} in another", bound.words(), standing.words());
                self.report(Diagnostic::error("KORU030", at, message, "pass values that are in the same state"));
            }
        }
        match meeting.own {
            _ if !standing.is_taken_by(states) => {}
            _ if !standing.is_settled_by(states) => {
                let message = format!(
                    "{taker} takes the obligation of {}, which is not owed here",
                    self.value_words(&meeting.expr)
                );
                let help =
                    "pass a value that a call issued, or that this tor consumes; a borrowed one stays with its owner";
                self.report(Diagnostic::error("KORU030", at, message, help));
            }
            Own::Obligation(id) => {
                self.spend(id, at, facts);
                let named = Some(unconverted(&meeting.expr).clone()).filter(|named| path(named).is_some());
                passed
                    .consumed
                    .push(Consumed { id, named: named.filter(|named| self.tracking(named).own == meeting.own) });
            }
            // It was issued in this very expression.
            Own::Plain(_) | Own::Stateless => {}
        }
    }

    /// The state of the value, if `states` allows it.
    fn fitting(
        &mut self,
        meeting: &Meeting,
        states: &States,
        taker: &str,
        at: Span,
        facts: &Facts,
    ) -> Option<Rc<Standing>> {
        let standing = self.standing(&meeting.own, facts);
        if standing.as_ref().is_some_and(|standing| standing.is_among(states)) {
            return standing;
        }
        let (wanted, value) = (Standing::declared(states), self.value_words(&meeting.expr));
        let needs = if wanted.members.is_empty() {
            "a value with a state".into()
        } else {
            format!("the state {}", wanted.words())
        };
        let (found, help) = match standing {
            None => (
                "has no state".into(),
                "pass a binding that has the state; a computed value and a cell have none".into(),
            ),
            Some(standing) if standing.words() == wanted.words() => {
                let home = standing.members.first().map_or("", |member| &self.program[member.home].name);
                (
                    format!("has the state of that name from `{home}`"),
                    format!("write the state's module before it, as in `<{home}:..>`"),
                )
            }
            Some(standing) => {
                (format!("is {}", standing.words()), format!("first call a tor that gives {}", wanted.words()))
            }
        };
        self.report(Diagnostic::error("KORU030", at, format!("{taker} needs {needs}, but {value} {found}"), help));
        None
    }

    /// Gives `value` to an output, a pulse or a resume value.
    pub(super) fn give(&mut self, value: &Expr, slot: &Slot, leaving: Leaving, at: Span, facts: &mut Facts) {
        let mut passed = Passed::default();
        for meeting in self.meetings(slot, value) {
            let standing = self.standing(&meeting.own, facts);
            match meeting.states.as_deref() {
                Some(states) if self.is_trusted_with(states) => {
                    if standing.is_some_and(|standing| standing.is_owed() && standing.is_settled_by(states)) {
                        self.meet(&meeting, "this output", at, &mut passed, facts);
                    }
                }
                Some(States { variable: Some(variable), .. })
                    if standing.is_none_or(|standing| standing.variable.as_ref() != Some(variable)) =>
                {
                    let message = format!(
                        "this output has the state `{variable}`, but {} does not",
                        self.value_words(&meeting.expr)
                    );
                    self.report(Diagnostic::error(
                        "KORU030",
                        at,
                        message,
                        format!("give it the parameter that binds `{variable}`"),
                    ));
                }
                _ => self.meet(&meeting, "this output", at, &mut passed, facts),
            }
        }
        let handed: Vec<_> = passed.consumed.iter().map(|consumed| consumed.id).collect();
        self.mention(value, &handed, at, facts);
        if let Leaving::Since(floor) = leaving {
            self.check_outlives(value, floor, at, facts);
        }
    }

    /// Refuses to let `value` leave while an obligation in it is about to be discharged.
    pub(super) fn check_outlives(&mut self, value: &Expr, floor: Tick, at: Span, facts: &mut Facts) {
        for id in self.lent_to_source(value) {
            let Some(fact) = facts.get(&id).filter(|fact| fact.is_due() && fact.held_since >= floor).cloned() else {
                continue;
            };
            let state = fact.standing.members.first().map(|member| member.name.to_string()).unwrap_or_default();
            let message = format!(
                "{} leaves, but its obligation {} stays behind",
                self.value_words(value),
                fact.standing.words()
            );
            let help = format!(
                "hand the obligation on, with `<{state}!>` on an output or `<!{state}>` on a parameter or a resume value"
            );
            self.report(Diagnostic::error("KORU030", at, message, help).note(fact.changed.1, "it is issued here"));
            self.spend(id, at, facts);
        }
    }

    /// The home module gives its own states to any value. It cannot consume what it is not owed, though.
    fn is_trusted_with(&self, states: &States) -> bool {
        !states.members.is_empty() && states.members.iter().all(|state| self.is_home(state) && !state.consumes)
    }

    /// A source may run any number of times, so it can only borrow.
    pub(super) fn make_source(&mut self, tor: TorId, args: &[Expr], at: Span, facts: &mut Facts) {
        let contract = self.program[tor].contract.clone();
        let name = self.program[tor].name.clone();
        let args = args.iter().zip(&contract.params);
        self.pass(args.map(|(value, param)| (value, &param.slot, format!("`{}` of `{name}`", param.name))), at, facts);
    }
}
