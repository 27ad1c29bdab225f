//! No slice outlives what it points into. On the Rust back end, rustc's borrow checker sees to that.
//!
//! Each lent value has the depth of the innermost block that it may point into, or 0 if it outlives the call:
//!
//! ```text
//! tor pair { a: i64 } -> []i64
//! pair -> &[a, a]                 the array has depth 1, like the body that `->` leaves: KORU330
//! ```

use std::collections::HashMap;

use super::check::refusal;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Call, Change, Expr, ExprKind, Flow, Hold, LabelId, LocalId, Op, Over, Program, Step, StepKind, Then, Type,
};

type Depth = usize;

pub fn check(program: &Program, flow: &Flow, faults: &mut Vec<Diagnostic>) {
    let mut lender = Lender {
        program,
        declared: flow.params.iter().map(|&param| (param, 1)).collect(),
        points_into: HashMap::new(),
        bodies: HashMap::from([(flow.label, 1)]),
        changed: true,
        faults: Vec::new(),
    };
    // A loop may read a variable above the step that writes it.
    while std::mem::replace(&mut lender.changed, false) {
        lender.faults.clear();
        lender.block(&flow.steps, 1);
    }
    faults.append(&mut lender.faults);
}

struct Lender<'p> {
    program: &'p Program,
    /// The depth of each local's own block.
    declared: HashMap<LocalId, Depth>,
    /// The depth of what each local, and the value of each label, may point into.
    points_into: HashMap<Holder, Depth>,
    /// The depth of the body that each label names.
    bodies: HashMap<LabelId, Depth>,
    changed: bool,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Local(LocalId),
    Label(LabelId),
}

impl Lender<'_> {
    fn block(&mut self, steps: &[Step], depth: Depth) {
        for step in steps {
            step.declared(&mut |local| _ = self.declared.insert(*local, depth));
            self.before(step, depth);
            // A dispatched block is written in place.
            let inner = depth + usize::from(!matches!(step.kind, StepKind::Dispatch(_)));
            step.each_block(|block| self.block(block, inner));
        }
    }

    fn before(&mut self, step: &Step, depth: Depth) {
        match &step.kind {
            StepKind::Let { local, value } => self.store(Holder::Local(*local), value, depth, depth),
            StepKind::Set { place, value } | StepKind::Collect { place, change: Change::Push(value) } => {
                match place.root().and_then(Expr::as_local) {
                    Some(local) => self.store(Holder::Local(local), value, depth, self.declared[&local]),
                    None => self.refuse_beyond(value, depth, 0),
                }
            }
            StepKind::Leave { label, value: Some(value), .. } => {
                self.store(Holder::Label(*label), value, depth, self.bodies[label] - 1)
            }
            StepKind::Again { values, .. } => {
                values
                    .iter()
                    .for_each(|(local, value)| self.store(Holder::Local(*local), value, depth, self.declared[local]));
            }
            StepKind::Loop { vars, .. } => {
                vars.iter().for_each(|(local, value)| self.store(Holder::Local(*local), value, depth, depth))
            }
            StepKind::Scope { label, then, .. } => {
                self.bodies.insert(*label, depth + 1);
                self.bind_ending(then, self.held(Holder::Label(*label)), depth);
            }
            StepKind::For(each) => {
                self.declared.insert(each.item, depth + 1);
                if let Over::Items(items) = &each.over {
                    self.raise(Holder::Local(each.item), self.depth_of(items, depth));
                }
            }
            StepKind::Call(call) => self.call(call, depth),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call, depth: Depth) {
        let mut lent = call.args.iter().map(|arg| self.depth_of(&arg.value, depth)).max().unwrap_or(0);
        for arm in call.pulses.iter().flatten() {
            self.bodies.insert(arm.label, depth + 1);
            if let Some(payload) = arm.payload {
                self.declared.insert(payload, depth + 1);
                self.raise(Holder::Local(payload), depth + 1);
            }
            lent = lent.max(self.held(Holder::Label(arm.label)));
        }
        self.bind_ending(&call.then, lent, depth);
    }

    fn bind_ending(&mut self, then: &Then, lent: Depth, depth: Depth) {
        for payload in then.arms.iter().filter_map(|arm| arm.payload) {
            self.declared.insert(payload, depth + 1);
        }
        for local in then.arms.iter().filter_map(|arm| arm.payload).chain(then.result) {
            self.raise(Holder::Local(local), lent);
        }
    }

    /// `value` is evaluated at `depth`, and `holder` lives as long as the block at `limit`.
    fn store(&mut self, holder: Holder, value: &Expr, depth: Depth, limit: Depth) {
        self.refuse_beyond(value, depth, limit);
        self.raise(holder, self.depth_of(value, depth).min(limit));
    }

    fn refuse_beyond(&mut self, value: &Expr, depth: Depth, limit: Depth) {
        if self.depth_of(value, depth) > limit {
            let message = "this points into a value that is gone before it is read";
            self.faults.push(refusal(
                value.span,
                message,
                "pass on the array or the elements themselves, not a slice of them",
            ));
        }
    }

    fn raise(&mut self, holder: Holder, depth: Depth) {
        let can_point = if let Holder::Local(local) = holder { self.program[local].ty.borrows() } else { true };
        if can_point && depth > self.held(holder) {
            self.points_into.insert(holder, depth);
            self.changed = true;
        }
    }

    fn held(&self, holder: Holder) -> Depth {
        self.points_into.get(&holder).copied().unwrap_or(0)
    }

    fn depth_of(&self, value: &Expr, depth: Depth) -> Depth {
        let inside = || value.operands().iter().map(|operand| self.depth_of(operand, depth)).max().unwrap_or(0);
        match &value.kind {
            _ if !value.ty.borrows() => 0,
            ExprKind::Local(local) => self.held(Holder::Local(*local)),
            ExprKind::Op(Op::Convert | Op::Slice, operands) if starts_to_borrow(&operands[0].ty, &value.ty) => {
                self.home_of(&operands[0], depth).max(inside())
            }
            _ => inside(),
        }
    }

    /// The depth of the block that keeps `value` itself alive.
    fn home_of(&self, value: &Expr, depth: Depth) -> Depth {
        match &value.kind {
            ExprKind::Const(_) | ExprKind::Global(_) => 0,
            ExprKind::Local(local) => self.declared[local],
            ExprKind::Op(Op::Index, operands) if is_lent(&operands[0].ty) => self.depth_of(&operands[0], depth),
            ExprKind::Op(Op::Field(_) | Op::Index | Op::Slice, operands) => self.home_of(&operands[0], depth),
            ExprKind::Op(Op::Array, items)
                if items.iter().all(|item| matches!(item.kind, ExprKind::Const(_)) && item.ty.is_scalar()) =>
            {
                0
            }
            _ => depth,
        }
    }
}

fn is_lent(ty: &Type) -> bool {
    matches!(ty, Type::Text(Hold::Lent) | Type::Slice(_, Hold::Lent))
}

/// Whether converting or slicing a `from` to a `to` takes the address of something that the `from` holds.
fn starts_to_borrow(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Optional(from), Type::Optional(to)) => starts_to_borrow(from, to),
        (_, Type::Optional(to)) => starts_to_borrow(from, to),
        (Type::Record(from), Type::Record(to)) => to
            .fields
            .iter()
            .any(|field| from.position(&field.name).is_some_and(|at| starts_to_borrow(&from.fields[at].ty, &field.ty))),
        _ => is_lent(to) && !is_lent(from),
    }
}
