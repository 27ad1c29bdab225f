//! What is known of the locals of a run-time flow, and the literals that take their place.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{
    self, Block, Expr, ExprKind, LocalId, Op, States, Step, StepKind, Type, Value, each_expr, each_step, each_step_mut,
    replace_steps,
};
use crate::limits;

/// A literal up to this weight is written at each use. A larger one is bound once, unless it has one use.
const SMALL: usize = 32;

#[derive(Default)]
pub struct Statics {
    /// Every local whose value is static.
    pub known: HashMap<LocalId, Value>,
    /// Those that evaluated calls gave, which leave no trace but their literals.
    folded: HashSet<LocalId>,
    /// The locals that are not bound once and for all.
    written: HashSet<LocalId>,
}

impl Statics {
    pub fn note_writes(&mut self, block: &[Step]) {
        let mut write = |place: &Expr| self.written.extend(place.root().and_then(Expr::as_local));
        each_step(block, &mut |step| {
            if let StepKind::Set { place, .. } | StepKind::Collect { place, .. } = &step.kind {
                write(place);
            }
        });
        each_expr(block, &mut |expr| {
            if let ExprKind::Op(Op::Drain, operands) = &expr.kind {
                write(&operands[0]);
            }
        });
    }

    /// Takes the locals that an evaluation gave. `left` is the code that binds and uses them.
    pub fn note_evaluated(&mut self, locals: impl Iterator<Item = LocalId>, left: &[Step]) {
        for local in locals {
            self.written.remove(&local);
            self.folded.insert(local);
        }
        self.note_writes(left);
    }

    pub fn mark_folded(&mut self, local: LocalId) {
        self.folded.insert(local);
    }

    /// Learns `local` from its binding, which becomes a literal if an evaluated call went into it.
    pub fn bind(&mut self, local: LocalId, value: &mut Expr) {
        let is_folded = self.folded.remove(&local) || self.reads_folded(value);
        match self.value_of(value).filter(|_| !self.written.contains(&local)) {
            Some(known) if is_folded && self.literal(value).is_some() => {
                value.kind = ExprKind::Const(known.clone());
                self.folded.insert(local);
                self.known.insert(local, known);
            }
            known => {
                self.known.extend(known.map(|known| (local, known)));
                self.substitute(value);
            }
        }
    }

    pub fn value_of(&self, expr: &Expr) -> Option<Value> {
        ir::evaluate(expr, &|leaf| self.known.get(&leaf.as_local()?).cloned()).ok()
    }

    pub fn reads_folded(&self, expr: &Expr) -> bool {
        expr.any(&mut |part| part.as_local().is_some_and(|local| self.folded.contains(&local)))
    }

    /// The value of `expr`, if a plain literal says all that `expr` does. It does not say a state.
    fn literal(&self, expr: &Expr) -> Option<Value> {
        let says_more = expr.any(&mut |part| match &part.kind {
            ExprKind::Op(op, _) => matches!(op, Op::Stated(_) | Op::Source(_)),
            _ => part.as_local().is_some_and(|local| !self.folded.contains(&local)),
        });
        if says_more { None } else { self.value_of(expr) }
    }

    pub fn substitute(&self, expr: &mut Expr) {
        self.substitute_where(expr, &|_, value| weight(value, SMALL) <= SMALL);
    }

    fn substitute_where(&self, expr: &mut Expr, wanted: &impl Fn(&Expr, &Value) -> bool) {
        if !self.reads_folded(expr) {
            return;
        }
        match self.literal(expr).filter(|value| wanted(expr, value)) {
            Some(value) => expr.kind = ExprKind::Const(value),
            None => expr.operands_mut().iter_mut().for_each(|operand| self.substitute_where(operand, wanted)),
        }
    }

    /// Writes each large literal that has one use in its place, and drops the bindings that nothing reads.
    pub fn tidy(&self, block: &mut Block) {
        let uses = count_uses(block);
        let used_once =
            |expr: &Expr, _: &Value| !expr.any(&mut |part| part.as_local().is_some_and(|local| uses[&local] > 1));
        each_step_mut(block, &mut |step| {
            step.each_root_mut(|expr| self.substitute_where(expr, &used_once));
        });
        let uses = count_uses(block);
        replace_steps(block, &mut |step, out| {
            if !matches!(step.kind, StepKind::Let { local, .. } if self.folded.contains(&local) && !uses.contains_key(&local))
            {
                out.push(step);
            }
        });
    }
}

fn count_uses(block: &[Step]) -> HashMap<LocalId, usize> {
    let mut uses = HashMap::new();
    each_expr(block, &mut |expr| match &expr.kind {
        ExprKind::Local(local) => *uses.entry(*local).or_default() += 1,
        ExprKind::Host(code, _) => code.mentions.iter().for_each(|local| *uses.entry(*local).or_default() += 1),
        _ => {}
    });
    uses
}

/// About how many tokens `value` takes as a literal. Counting ends once it has passed `most`.
fn weight(value: &Value, most: usize) -> usize {
    match value {
        Value::Text(text) => 1 + text.len() / 16,
        Value::List(items) => {
            let add = |sum: usize, item| if sum > most { Err(sum) } else { Ok(sum + weight(item, most - sum)) };
            items.iter().try_fold(1, add).unwrap_or_else(|sum| sum)
        }
        _ => 1,
    }
}

/// The literal of `value`, with the states that the contract gives it, which the obligation check reads.
pub fn stated(literal: Expr, states: Option<&States>) -> Expr {
    let has_states =
        |ty: &Type| matches!(ty, Type::Record(record) if record.fields.iter().any(|field| field.states.is_some()));
    let (ty, span) = (literal.ty.clone(), literal.span);
    let literal = match (&literal.kind, &ty) {
        (ExprKind::Const(Value::List(values)), Type::Record(record)) if ty.any(&has_states) => {
            let field = |(value, field): (&Value, &ir::Field)| {
                stated(Expr::constant(value.clone(), field.ty.clone(), span), field.states.as_deref())
            };
            Expr::op(
                Op::Record((0..values.len()).collect()),
                values.iter().zip(&record.fields).map(field).collect(),
                ty.clone(),
                span,
            )
        }
        _ => literal,
    };
    match states.map(|states| &states.members[..]) {
        Some([state]) => literal.unary(Op::Stated(state.clone()), ty),
        _ => literal,
    }
}

/// Refuses the literals in `block` that no back end can write.
pub fn check_literals(block: &[Step], faults: &mut Vec<Diagnostic>) {
    let mut room = limits::NODES;
    each_expr(block, &mut |expr| {
        let ExprKind::Const(value) = &expr.kind else { return };
        if *value != Value::Null && expr.ty.any(&|ty| matches!(ty, Type::Source(_))) {
            let help = "run the source inside the evaluated tor, and return what it gives";
            faults.push(Diagnostic::error(
                "KORU340",
                expr.span,
                "a source made at compile time cannot be left for run time",
                help,
            ));
        } else if room > 0 {
            room = room.saturating_sub(weight(value, room));
            if room == 0 {
                let message =
                    format!("the results of evaluation would be written out as more than {} literals", limits::NODES);
                faults.push(Diagnostic::error(
                    "KORU313",
                    expr.span,
                    message,
                    "return less, or fill this array at run time",
                ));
            }
        }
    });
}
