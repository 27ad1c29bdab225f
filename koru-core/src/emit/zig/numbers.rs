//! Operations on numbers and booleans.

use super::Emitter;
use super::code::{Term, commas};
use crate::ir::{Expr, ExprKind, Int, Math, Op, Type, Value};

impl Emitter<'_> {
    pub(super) fn arithmetic(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> Term {
        let builtin = |emitter: &mut Self, name: &str| {
            Term::atom(format!("@{name}({})", commas(operands.iter().map(|operand| emitter.expr(operand)))))
        };
        match (op, operands, ty) {
            (Op::Cast, [value], _) if widens(&value.ty, ty) => {
                let value = self.expr(value);
                self.typed(ty, &value)
            }
            (Op::CheckedCast, [value], Type::Int(_)) => {
                let arguments = format!("{}, {}", self.ty(ty), self.expr(value));
                self.attempt(format!("fit({arguments})"))
            }
            (Op::Cast | Op::CheckedCast, [value], _) => {
                Term::atom(format!("koru.cast({}, {})", self.ty(ty), self.expr(value)))
            }
            (Op::Not, [value], _) => Term::unary(if *ty == Type::Bool { "!" } else { "~" }, &self.expr(value)),
            (Op::Precedes, [left, right], _) => {
                Term::atom(format!("(koru.order({}, {}) == .lt)", self.expr(left), self.expr(right)))
            }
            (Op::Abs, ..) => builtin(self, "abs"),
            (Op::Math(math), ..) => builtin(self, math_name(*math)),
            // Zig narrows the type of these to the range of their operands.
            (Op::Min | Op::Max, ..) => {
                let extreme = builtin(self, if matches!(op, Op::Min) { "min" } else { "max" });
                self.typed(ty, &extreme)
            }
            (Op::BitAnd, [left, right], _) => self.infix(left, "&", right),
            (Op::BitOr, [left, right], _) => self.infix(left, "|", right),
            (Op::BitXor, [left, right], _) => self.infix(left, "^", right),
            (_, _, Type::Int(int)) => self.integer(op, operands, *int),
            _ => self.float(op, operands, ty),
        }
    }

    fn integer(&mut self, op: &Op, operands: &[Expr], int: Int) -> Term {
        let wraps = !self.overflow_checks;
        match (op, operands) {
            (Op::Neg, [value]) if wraps => Term::unary("-%", &self.expr(value)),
            (Op::WrapAdd, [left, right]) => self.infix(left, "+%", right),
            (Op::WrapSub, [left, right]) => self.infix(left, "-%", right),
            (Op::WrapMul, [left, right]) => self.infix(left, "*%", right),
            (Op::Add, _) if wraps => self.integer(&Op::WrapAdd, operands, int),
            (Op::Sub, _) if wraps => self.integer(&Op::WrapSub, operands, int),
            (Op::Mul, _) if wraps => self.integer(&Op::WrapMul, operands, int),
            (Op::Shl | Op::Shr, [value, count]) => self.shift(op, value, count, int),
            (Op::Div | Op::Rem | Op::DivFloor | Op::Mod, [left, right])
                if constant(right).is_some_and(|divisor| divisor > 0) =>
            {
                let builtin = if matches!(op, Op::Div) { "divTrunc" } else { function_name(op) };
                Term::atom(format!("@{builtin}({}, {})", self.expr(left), self.loose(right)))
            }
            _ => {
                let operands = commas(operands.iter().map(|operand| self.loose(operand)));
                let divides = matches!(op, Op::Div | Op::DivFloor | Op::DivExact);
                let checked = if divides { format!(", {}", self.overflow_checks) } else { String::new() };
                self.attempt(format!("{}({int}, {operands}{checked})", function_name(op)))
            }
        }
    }

    fn shift(&mut self, op: &Op, value: &Expr, count: &Expr, int: Int) -> Term {
        // A `usize` may be as narrow as this on the target.
        let bits = if int.size { 32 } else { int.bits };
        if constant(count).is_some_and(|count| (0..bits.into()).contains(&count)) {
            return Term::binary(
                &self.expr(value),
                if matches!(op, Op::Shl) { "<<" } else { ">>" },
                &self.loose(count),
            );
        }
        let call = format!("{}({int}, {}, {})", function_name(op), self.loose(value), self.expr(count));
        if self.overflow_checks { self.attempt(call) } else { Term::atom(format!("koru.{call}")) }
    }

    fn float(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> Term {
        match (op, operands) {
            (Op::Neg, [value]) => Term::unary("-", &self.expr(value)),
            (Op::Add, [left, right]) => self.infix(left, "+", right),
            (Op::Sub, [left, right]) => self.infix(left, "-", right),
            (Op::Mul, [left, right]) => self.infix(left, "*", right),
            _ => {
                let operands = commas(operands.iter().map(|operand| self.loose(operand)));
                Term::atom(format!("koru.floats.{}({}, {operands})", function_name(op), self.ty(ty)))
            }
        }
    }

    fn infix(&mut self, left: &Expr, operator: &str, right: &Expr) -> Term {
        let (left, right) = self.pair(left, right);
        Term::binary(&left, operator, &right)
    }
}

fn constant(value: &Expr) -> Option<i128> {
    if let ExprKind::Const(Value::Int(value)) = value.kind { Some(value) } else { None }
}

/// Whether Zig converts a `from` to a `to` by itself, on every target.
fn widens(from: &Type, to: &Type) -> bool {
    matches!((from, to), (Type::Int(from), Type::Int(to)) if to.holds(*from) && (!to.size || from.bits <= 16))
}

/// The function of `numbers.zig` for an operation that can fault.
fn function_name(op: &Op) -> &'static str {
    match op {
        Op::Add => "add",
        Op::Sub => "sub",
        Op::Mul => "mul",
        Op::Neg => "negate",
        Op::Div => "div",
        Op::Rem => "rem",
        Op::DivFloor => "divFloor",
        Op::Mod => "mod",
        Op::DivExact => "divExact",
        Op::Shl => "shl",
        Op::Shr => "shr",
        _ => unreachable!("an earlier pass removes {op:?}"),
    }
}

fn math_name(math: Math) -> &'static str {
    match math {
        Math::Sqrt => "sqrt",
        Math::Sin => "sin",
        Math::Cos => "cos",
        Math::Tan => "tan",
        Math::Exp => "exp",
        Math::Log => "log",
        Math::Floor => "floor",
        Math::Ceil => "ceil",
        Math::Round => "round",
        Math::Trunc => "trunc",
    }
}
