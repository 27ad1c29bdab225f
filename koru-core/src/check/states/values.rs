//! The states of expressions, and the bindings that hold them.

use std::collections::HashMap;
use std::rc::Rc;

use super::Walker;
use super::facts::{Fact, Facts, Own, Standing, Tick, Tracking};
use super::spelling::fields;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, ExprKind, LocalId, Op, Slot, State, States, Type};
use crate::source::Span;

/// The state that each variable of a callee stands for in one call.
pub type Variables = HashMap<Rc<str>, Rc<Standing>>;

/// What `expr` converts implicitly, if that is all it does. A written cast covers more text than its operand.
pub fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Op(Op::Convert, operands)
            if !matches!((&operands[0].ty, &expr.ty), (Type::Handle(_), Type::Text(_))) =>
        {
            unconverted(&operands[0])
        }
        ExprKind::Op(Op::Cast, operands) if operands[0].span == expr.span => unconverted(&operands[0]),
        _ => expr,
    }
}

/// The local and the fields after it, if `expr` is such a path.
pub fn path(expr: &Expr) -> Option<(LocalId, Vec<usize>)> {
    match &expr.kind {
        ExprKind::Local(local) => Some((*local, Vec::new())),
        ExprKind::Op(Op::Field(index), operands) => {
            path(&operands[0]).map(|(local, fields)| (local, [fields, vec![*index]].concat()))
        }
        _ => None,
    }
}

pub fn single(state: &State, span: Span) -> States {
    States { variable: None, members: vec![state.clone()], span }
}

impl Walker<'_, '_> {
    /// The states of `expr`, without evaluating it. A value that it issues itself is not seen.
    pub(super) fn tracking(&self, expr: &Expr) -> Tracking {
        let inner = unconverted(expr);
        let tracking = match &inner.kind {
            ExprKind::Local(local) => self.bindings.get(local).cloned().unwrap_or_default(),
            ExprKind::Op(Op::Field(index), operands) => self.tracking(&operands[0]).field(*index),
            ExprKind::Op(Op::Stated(state), _) if !state.consumes => {
                let standing = Standing::declared(&single(state, expr.span));
                Tracking { own: Own::Plain(standing.into()), ..Tracking::default() }
            }
            ExprKind::Op(Op::Record(places), operands) => {
                let mut fields = vec![Tracking::default(); places.len()];
                places.iter().zip(operands).for_each(|(&place, operand)| fields[place] = self.tracking(operand));
                Tracking { fields, ..Tracking::default() }
            }
            ExprKind::Op(_, operands) if expr.ty.any(&|ty| matches!(ty, Type::Source(_))) => Tracking {
                leans_on: operands.iter().flat_map(|operand| self.lent_to_source(operand)).collect(),
                ..Tracking::default()
            },
            _ => Tracking::default(),
        };
        match (&inner.ty, &expr.ty) {
            (Type::Record(from), Type::Record(to)) if from != to && !tracking.fields.is_empty() => {
                let field = |name| from.position(name).map(|at| tracking.field(at)).unwrap_or_default();
                Tracking { fields: to.fields.iter().map(|to| field(&to.name)).collect(), ..tracking }
            }
            _ => tracking,
        }
    }

    /// What a source that is made from `expr` reads later. A plain copy, such as a number, does not count.
    pub(super) fn lent_to_source(&self, expr: &Expr) -> Vec<Tick> {
        let tracking = self.tracking(expr);
        [tracking.obligations(), tracking.borrowed()].concat()
    }

    /// Reports any spent value in `expr`, apart from those in `handed`, which this very mention consumed.
    pub(super) fn mention(&mut self, expr: &Expr, handed: &[Tick], at: Span, facts: &mut Facts) {
        let mentioned = match &expr.kind {
            _ if path(expr).is_some() => {
                let tracking = self.tracking(expr);
                let whole = std::iter::successors(expr.operands().first(), |base| base.operands().first());
                let around = whole
                    .filter_map(|base| if let Own::Obligation(id) = self.tracking(base).own { Some(id) } else { None });
                around.chain(tracking.obligations()).chain(tracking.borrowed()).collect()
            }
            ExprKind::Op(Op::Stated(state), operands) if state.consumes => {
                let slot = Slot { ty: expr.ty.clone(), states: Some(single(state, at).into()) };
                self.pass([(&operands[0], &slot, "this place".to_string())], at, facts);
                return;
            }
            ExprKind::Op(Op::Source(tor), operands) => return self.make_source(*tor, operands, expr.span, facts),
            ExprKind::Host(code, _) => {
                self.rust_exit(code, expr.span, facts);
                let own = |local| if let Own::Obligation(id) = self.bindings.get(local)?.own { Some(id) } else { None };
                code.mentions.iter().filter_map(own).collect()
            }
            _ => Vec::new(),
        };
        let spent =
            mentioned.iter().filter(|id| !handed.contains(id)).find_map(|id| facts.get(id).filter(|fact| fact.spent));
        if let Some(fact) = spent.cloned() {
            self.report_spent(expr, &fact, at);
        } else if path(expr).is_none() {
            expr.operands().iter().for_each(|operand| self.mention(operand, handed, at, facts));
        }
    }

    pub(super) fn report_spent(&mut self, expr: &Expr, fact: &Fact, at: Span) {
        let message = match unconverted(expr).ty {
            Type::Source(_) => format!("{} reads a value that is spent", self.value_words(expr)),
            _ => format!("{} is spent", self.value_words(expr)),
        };
        let fault = Diagnostic::error(
            "KORU030",
            at,
            message,
            "use it before the call that consumes it, or bind what that call gives back",
        );
        self.report(fault.note(fact.changed.1, "its obligation is consumed on a path that leads here"));
    }

    /// For messages: `` `row.file` `` or `this value`.
    pub(super) fn value_words(&self, expr: &Expr) -> String {
        let Some((local, indices)) = path(unconverted(expr)).filter(|(local, _)| !self.program[*local].name.is("_"))
        else {
            return "this value".into();
        };
        let (mut words, mut ty) = (self.program[local].name.to_string(), &self.program[local].ty);
        for index in indices {
            let Type::Record(record) = ty else { break };
            words = format!("{words}.{}", record.fields[index].name);
            ty = &record.fields[index].ty;
        }
        format!("`{words}`")
    }

    pub(super) fn standing(&self, own: &Own, facts: &Facts) -> Option<Rc<Standing>> {
        match own {
            Own::Stateless => None,
            Own::Plain(standing) => Some(standing.clone()),
            Own::Obligation(id) => facts.get(id).map(|fact| fact.standing.clone()),
        }
    }

    pub(super) fn spend(&mut self, id: Tick, at: Span, facts: &mut Facts) {
        let changed = (self.tick(), at);
        facts.entry(id).and_modify(|fact| *fact = Rc::new(Fact { spent: true, changed, ..(**fact).clone() }));
    }

    /// Starts tracking the value at `place`, which is owed if `standing` says so.
    pub(super) fn hold(&mut self, standing: Rc<Standing>, place: &Expr, settled: bool, facts: &mut Facts) -> Own {
        if !standing.is_owed() {
            return Own::Plain(standing);
        }
        let id = self.tick();
        let fact =
            Fact { standing, spent: false, settled, place: place.clone(), held_since: id, changed: (id, place.span) };
        facts.insert(id, Rc::new(fact));
        Own::Obligation(id)
    }

    /// Tracks a value that came in through `slot`: a parameter, a payload or a result.
    pub(super) fn receive(&mut self, slot: &Slot, place: &Expr, variables: &Variables, facts: &mut Facts) -> Tracking {
        let own = slot.states.as_ref().map_or(Own::Stateless, |states| {
            let bound = states.variable.as_ref().and_then(|variable| variables.get(&variable.key));
            let standing = bound.cloned().unwrap_or_else(|| Standing::declared(states).into());
            let consumed = || states.members.iter().filter(|state| state.consumes);
            let settled = consumed().next().is_some() && consumed().all(|state| self.is_home(state));
            self.hold(standing, place, settled, facts)
        });
        let receive = |(at, field): (usize, Slot)| self.receive(&field, &place.clone().field(at), variables, facts);
        Tracking { own, fields: fields(&slot.ty).enumerate().map(receive).collect(), leans_on: Vec::new() }
    }

    pub(super) fn is_home(&self, state: &State) -> bool {
        let (here, home) = (&self.program[self.program[self.tor].module], &self.program[state.home]);
        // Each share of another block is a module of its own, and the first is the home of its states.
        state.home == self.program[self.tor].module || here.foreign && home.foreign && here.name == home.name
    }

    /// Lets `local` denote `value`.
    pub(super) fn bind(&mut self, local: LocalId, value: &Expr, facts: &mut Facts) {
        self.mention(value, &[], value.span, facts);
        let (tracking, place) = (self.tracking(value), self.program.read(local, value.span));
        if !self.program[local].cell {
            let tracking = self.adopt(tracking, &place, facts);
            self.bindings.insert(local, tracking);
        }
    }

    /// Makes `place` the holder of what is newly issued in `tracking`, and of each Rust value, since those move.
    pub(super) fn adopt(&mut self, tracking: Tracking, place: &Expr, facts: &mut Facts) -> Tracking {
        let own = match tracking.own {
            Own::Plain(standing) => self.hold(standing, place, false, facts),
            Own::Obligation(id) if place.ty.has_host() => {
                let held_since = self.tick();
                let moved = |fact: &mut Rc<Fact>| {
                    *fact = Rc::new(Fact { place: place.clone(), held_since, ..(**fact).clone() })
                };
                facts.entry(id).and_modify(moved);
                Own::Obligation(id)
            }
            own => own,
        };
        let adopt = |(at, field)| self.adopt(field, &place.clone().field(at), facts);
        Tracking {
            own,
            fields: tracking.fields.into_iter().enumerate().map(adopt).collect(),
            leans_on: tracking.leans_on,
        }
    }
}
