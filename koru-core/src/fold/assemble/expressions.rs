//! The code of expressions and places.

use super::{Assembler, Home};
use crate::fold::code::{Instruction, Operation, Place, Slot, Target};
use crate::fold::failure::Failure;
use crate::fold::shortcuts;
use crate::ir::{Expr, ExprKind, Op, Type, Value};
use crate::source::Span;

impl Assembler<'_> {
    /// A register that holds the value of `expr`: its own if it has one, and else a temporary.
    pub fn value(&mut self, expr: &Expr) -> Slot {
        if let Some(slot) = self.register_of(expr) {
            return slot;
        }
        let known = match &expr.kind {
            ExprKind::Const(value) => Some(value),
            ExprKind::Local(local) if self.in_root && !self.homes.contains_key(local) => self.known.get(local),
            ExprKind::Op(Op::Convert | Op::Stated(_), operands) if keeps_value(&operands[0].ty, &expr.ty) => {
                return self.value(&operands[0]);
            }
            _ => None,
        };
        let Some(value) = known else {
            let to = self.temporary();
            self.scoped(|this| this.compute(expr, to));
            return to;
        };
        if expr.ty.any(&|ty| matches!(ty, Type::Source(_))) {
            self.want_sources(value);
        }
        self.constant(value.clone())
    }

    /// Evaluates `expr` into `to`. Only the last instruction of each path writes `to`, so `expr` may read it.
    pub fn store(&mut self, expr: &Expr, to: Slot) {
        self.scoped(|this| {
            let is_computed = matches!(&expr.kind, ExprKind::Op(op, _) if !matches!(op, Op::Convert | Op::Stated(_)));
            if is_computed && this.register_of(expr).is_none() {
                return this.compute(expr, to);
            }
            let from = this.value(expr);
            this.emit(Instruction::Copy { to, from }, expr.span);
        });
    }

    pub fn constant(&mut self, value: Value) -> Slot {
        Slot::fixed(self.output.constants, value)
    }

    pub fn index_constant(&mut self, index: usize) -> Slot {
        self.constant(Value::Int(index as i128))
    }

    fn want_sources(&mut self, value: &Value) {
        if let Value::Source(tor, _) = value {
            self.wanted.push(*tor);
        }
        if let Value::Source(_, parts) | Value::List(parts) = value {
            parts.iter().for_each(|part| self.want_sources(part));
        }
    }

    /// The register that is the variable `expr`, if it is one.
    pub fn register_of(&self, expr: &Expr) -> Option<Slot> {
        match &expr.kind {
            ExprKind::Local(local) => match self.homes.get(local)? {
                Home::Whole(slot) => Some(*slot),
                Home::Spread(..) => None,
            },
            ExprKind::Global(global) => self.output.globals.get(global.0 as usize).copied(),
            ExprKind::Op(Op::Field(field), operands) => match self.homes.get(&operands[0].as_local()?)? {
                Home::Spread(first, _) => Some(Slot::of_frame(first + field)),
                Home::Whole(_) => None,
            },
            _ => None,
        }
    }

    fn compute(&mut self, expr: &Expr, to: Slot) {
        let span = expr.span;
        let failure = match &expr.kind {
            ExprKind::Op(op, operands) => return self.compute_op(expr, op, operands, to),
            ExprKind::Present(effect) if !self.in_root => {
                return self.emit(Instruction::Present { to, effect: *effect }, span);
            }
            ExprKind::Local(local) => match self.homes.get(local) {
                Some(&Home::Spread(first, count)) => {
                    let parts = (first..first + count).map(Slot::of_frame).collect();
                    return self.emit(Instruction::Pack { to, parts }, span);
                }
                _ => Failure::NotStatic(format!("`{}`", self.program[*local].name)),
            },
            ExprKind::Present(_) => Failure::NotStatic("whether the caller arms this effect".into()),
            ExprKind::Global(_) => Failure::NotStatic("the content of a store or a grid".into()),
            ExprKind::Host(code, _) if self.in_root || code.inert => Failure::NotStatic("a Rust value".into()),
            ExprKind::Host(..) => Failure::NeedsRunTime("Rust code".into()),
            ExprKind::Const(_) => unreachable!("a constant has a register"),
        };
        self.fail(failure, span);
    }

    fn compute_op(&mut self, expr: &Expr, op: &Op, operands: &[Expr], to: Slot) {
        let span = expr.span;
        match op {
            Op::If => self.either(&operands[0], &operands[1], &operands[2], to),
            Op::And => self.either(&operands[0], &operands[1], &Expr::bool(false, span), to),
            Op::Or => self.either(&operands[0], &Expr::bool(true, span), &operands[1], to),
            Op::Not if expr.ty == Type::Bool => {
                self.either(&operands[0], &Expr::bool(false, span), &Expr::bool(true, span), to)
            }
            Op::OrElse => {
                let (value, fallback, end) = (self.value(&operands[0]), self.target(), self.target());
                self.emit(Instruction::JumpIfNull { value, target: fallback }, span);
                self.emit(Instruction::Copy { to, from: value }, span);
                self.emit(Instruction::Jump(end), span);
                self.place_target(fallback);
                self.store(&operands[1], to);
                self.place_target(end);
            }
            Op::Field(_) | Op::Index if !operands[0].ty.is_opaque() => {
                let place = self.readable(expr);
                self.emit(Instruction::Read { to, place }, span);
            }
            Op::Drain => {
                if let Some(place) = self.writable(&operands[0]) {
                    self.emit(Instruction::Drain { to, place }, span);
                }
            }
            Op::Record(_) | Op::Array | Op::Empty => {
                let mut parts: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
                if let Op::Record(fields) = op {
                    fields.iter().zip(parts.clone()).for_each(|(&field, part)| parts[field] = part);
                }
                self.emit(Instruction::Pack { to, parts }, span);
            }
            _ => {
                if let Op::Source(tor) = op {
                    self.wanted.push(*tor);
                }
                let inputs = operands.iter().map(|operand| self.value(operand)).collect();
                self.operation(op, operands, inputs, &expr.ty, to, span);
            }
        }
    }

    pub fn operation(&mut self, op: &Op, operands: &[Expr], inputs: Vec<Slot>, ty: &Type, to: Slot, span: Span) {
        let on_table = matches!(operands.first(), Some(Expr { ty: Type::Table(_), .. }));
        let shortcut = if on_table { crate::fold::code::Shortcut::None } else { shortcuts::choose(op, operands, ty) };
        let [left, right] = [0, 1].map(|at| inputs.get(at).copied().unwrap_or_else(|| self.index_constant(0)));
        let (min, max) = if let Type::Int(int) = ty { (int.min(), int.max() as i128) } else { (0, 0) };
        let operands = operands.iter().map(|operand| Expr::constant(Value::Null, operand.ty.clone(), span)).collect();
        let operation =
            Operation { shortcut, to, left, right, min, max, op: op.clone(), inputs, operands, ty: ty.clone() };
        self.emit(Instruction::Apply(Box::new(operation)), span);
    }

    fn either(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, to: Slot) {
        let (other, end) = (self.target(), self.target());
        self.jump_if(condition, false, other);
        self.store(then, to);
        self.emit(Instruction::Jump(end), condition.span);
        self.place_target(other);
        self.store(otherwise, to);
        self.place_target(end);
    }

    /// Jumps to `target` if `condition` has the value `is`.
    pub fn jump_if(&mut self, condition: &Expr, is: bool, target: Target) {
        match &condition.kind {
            ExprKind::Op(Op::Not, operands) => self.jump_if(&operands[0], !is, target),
            ExprKind::Op(op @ (Op::And | Op::Or), operands) => {
                let (deciding, after) = (matches!(op, Op::Or), self.target());
                self.jump_if(&operands[0], deciding, if is == deciding { target } else { after });
                self.jump_if(&operands[1], is, target);
                self.place_target(after);
            }
            _ => self.scoped(|this| {
                let value = this.value(condition);
                this.emit(Instruction::JumpIf { condition: value, is, target }, condition.span);
            }),
        }
    }

    /// `expr` as a path in some register, so that reading a part copies nothing else.
    fn readable(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Op(op @ (Op::Field(_) | Op::Index), operands) if self.register_of(expr).is_none() => {
                let mut place = self.readable(&operands[0]);
                place.path.push(if let Op::Field(field) = op {
                    self.index_constant(*field)
                } else {
                    self.value(&operands[1])
                });
                place
            }
            _ => Place { root: self.value(expr), path: Vec::new() },
        }
    }

    /// The place `expr`, unless it belongs to the running program, in which case the code fails here.
    pub fn writable(&mut self, expr: &Expr) -> Option<Place> {
        let root = expr.root().unwrap_or(expr);
        let failure = match root.as_local() {
            Some(local) if !self.homes.contains_key(&local) => {
                Failure::NotStatic(format!("`{}`", self.program[local].name))
            }
            None if self.register_of(root).is_none() => Failure::NeedsRunTime("a change to a store or a grid".into()),
            _ => return Some(self.readable(expr)),
        };
        self.fail(failure, expr.span);
        None
    }
}

/// Whether converting a `from` to a `to` leaves the value as it is. Only the fields of records can move.
fn keeps_value(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Record(from), Type::Record(to)) => {
            from.fields.iter().zip(&to.fields).all(|(from, to)| from.name == to.name && keeps_value(&from.ty, &to.ty))
        }
        _ if from.is_opaque() || to.is_opaque() => false,
        (Type::Optional(from), Type::Optional(to)) => keeps_value(from, to),
        (_, Type::Optional(to)) => keeps_value(from, to),
        _ => from.inner().zip(to.inner()).is_none_or(|(from, to)| keeps_value(from, to)),
    }
}
