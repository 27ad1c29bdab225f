//! Questions about single expressions, and short ways to build them.

use crate::ir::{Comparison, Expr, ExprKind, Int, Op, Type, Value};
use crate::source::Span;

/// Whether values of `ty` can be copied, dropped and reordered without anyone seeing it.
pub fn is_plain(ty: &Type) -> bool {
    ty.is_scalar()
        || !ty.any(&|part| {
            part.is_opaque() || matches!(part, Type::Handle(_) | Type::Buffer(_) | Type::Table(_) | Type::Source(_))
        })
}

pub fn int_type(expr: &Expr) -> Option<Int> {
    if let Type::Int(int) = expr.ty { Some(int) } else { None }
}

/// The value of an integer constant, unless it is a `u128` that an `i128` cannot hold.
pub fn int_constant(expr: &Expr) -> Option<i128> {
    match (&expr.kind, &expr.ty) {
        (ExprKind::Const(Value::Int(value)), Type::Int(int)) if int.signed || *value >= 0 => Some(*value),
        _ => None,
    }
}

pub fn bool_constant(expr: &Expr) -> Option<bool> {
    if let ExprKind::Const(Value::Bool(value)) = expr.kind { Some(value) } else { None }
}

pub fn as_op(expr: &Expr) -> Option<(&Op, &[Expr])> {
    if let ExprKind::Op(op, operands) = &expr.kind { Some((op, operands)) } else { None }
}

pub fn is_atom(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(_)) || matches!(expr.kind, ExprKind::Const(_)) && expr.ty.is_scalar()
}

/// Whether evaluating `expr` can neither fault, in any build, nor be seen in another way.
pub fn is_total(expr: &Expr) -> bool {
    !expr.any(&mut |part| !is_total_itself(part))
}

/// Like [`is_total`], but says nothing of the operands.
pub fn is_total_itself(expr: &Expr) -> bool {
    let (op, operands) = match &expr.kind {
        ExprKind::Host(..) => return false,
        ExprKind::Op(op, operands) => (op, operands),
        ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Present(_) => {
            return is_plain(&expr.ty);
        }
    };
    let is_float = matches!(expr.ty, Type::Float(_));
    let right = operands.get(1).and_then(int_constant);
    let cannot_fault = match op {
        Op::Add | Op::Sub | Op::Mul | Op::Neg => is_float,
        Op::Div | Op::Rem | Op::DivFloor | Op::Mod => is_float || right.is_some_and(|by| by != 0 && by != -1),
        Op::Shl | Op::Shr => int_type(expr).zip(right).is_some_and(|(int, by)| (0..int.bits.into()).contains(&by)),
        Op::Index => matches!((&operands[0].ty, right), (Type::Array(_, len), Some(at)) if at < *len as i128),
        Op::DivExact | Op::CheckedCast | Op::Within(_) | Op::Slice | Op::Unwrap | Op::Drain => false,
        _ => true,
    };
    cannot_fault && is_plain(&expr.ty)
}

/// Whether the value may point into something that lives only to the end of its statement, so that a `let` cannot
/// hold it.
pub fn borrows_temporary(expr: &Expr) -> bool {
    let is_temporary = |whole: &Expr| {
        whole.root().is_none() && !whole.ty.borrows() && !matches!(whole.kind, ExprKind::Const(_) | ExprKind::Host(..))
    };
    expr.ty.borrows()
        && expr.any(&mut |part| match &part.kind {
            ExprKind::Host(code, operands) => !code.inert || operands.iter().any(is_temporary),
            ExprKind::Op(Op::Convert | Op::Slice, operands) => part.ty.borrows() && is_temporary(&operands[0]),
            _ => false,
        })
}

/// Whether the two are written alike. Rust code is like nothing.
pub fn same(a: &Expr, b: &Expr) -> bool {
    let alike = match (&a.kind, &b.kind) {
        (ExprKind::Const(Value::Float(a)), ExprKind::Const(Value::Float(b))) => a.to_bits() == b.to_bits(),
        (ExprKind::Const(Value::List(a)), ExprKind::Const(Value::List(b))) => std::rc::Rc::ptr_eq(a, b),
        (ExprKind::Const(a), ExprKind::Const(b)) => a == b,
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::Global(a), ExprKind::Global(b)) => a == b,
        (ExprKind::Op(a, _), ExprKind::Op(b, _)) => same_op(a, b),
        _ => false,
    };
    alike
        && a.ty == b.ty
        && a.operands().len() == b.operands().len()
        && a.operands().iter().zip(b.operands()).all(|(a, b)| same(a, b))
}

fn same_op(a: &Op, b: &Op) -> bool {
    match (a, b) {
        (Op::Compare(a), Op::Compare(b)) => a == b,
        (Op::Math(a), Op::Math(b)) => a == b,
        (Op::Field(a), Op::Field(b)) => a == b,
        (Op::Record(a), Op::Record(b)) => a == b,
        (Op::Within(a), Op::Within(b)) => a == b,
        (Op::Source(_) | Op::Stated(_) | Op::Quote(_), _) => false,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// The operation that gives what `op` gives in a build without overflow checks, and never faults.
pub fn wrapping(op: &Op) -> Option<Op> {
    match op {
        Op::Add | Op::WrapAdd => Some(Op::WrapAdd),
        Op::Sub | Op::WrapSub => Some(Op::WrapSub),
        Op::Mul | Op::WrapMul => Some(Op::WrapMul),
        Op::Cast | Op::CheckedCast => Some(Op::Cast),
        _ => None,
    }
}

/// The comparison that holds for `b, a` when `comparison` holds for `a, b`.
pub fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Lt => Comparison::Gt,
        Comparison::Le => Comparison::Ge,
        Comparison::Gt => Comparison::Lt,
        Comparison::Ge => Comparison::Le,
        Comparison::Eq | Comparison::Ne => comparison,
    }
}

/// Takes `expr` out of its place, which must then be filled or dropped.
pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::error(expr.span))
}

/// Zero, or false.
pub fn zero(ty: &Type, span: Span) -> Expr {
    let value = match ty {
        Type::Bool => Value::Bool(false),
        Type::Float(_) => Value::Float(0.0),
        _ => Value::Int(0),
    };
    Expr::constant(value, ty.clone(), span)
}

pub fn null(ty: &Type, span: Span) -> Expr {
    Expr::constant(Value::Null, Type::Optional(ty.clone().into()), span)
}

pub fn count(value: usize, span: Span) -> Expr {
    Expr::int(value as i128, Type::USIZE, span)
}

pub fn choose(condition: Expr, yes: Expr, no: Expr) -> Expr {
    let (ty, span) = (yes.ty.clone(), condition.span);
    Expr::op(Op::If, vec![condition, yes, no], ty, span)
}

/// Arithmetic that the optimizer writes itself. It never overflows, and leaves its receiver to be used again.
pub trait Build {
    fn with(&self, op: Op, right: &Expr) -> Expr;
    fn number(&self, value: i128) -> Expr;
    fn cast(&self, ty: &Type) -> Expr;
    fn length(&self) -> Expr;
    fn negated(&self) -> Expr;

    fn plus(&self, right: &Expr) -> Expr {
        self.with(Op::WrapAdd, right)
    }

    fn minus(&self, right: &Expr) -> Expr {
        self.with(Op::WrapSub, right)
    }

    fn is(&self, comparison: Comparison, right: &Expr) -> Expr {
        self.with(Op::Compare(comparison), right)
    }

    fn and(&self, right: &Expr) -> Expr {
        self.with(Op::And, right)
    }
}

impl Build for Expr {
    fn with(&self, op: Op, right: &Expr) -> Expr {
        match op {
            Op::WrapAdd | Op::WrapSub if int_constant(right) == Some(0) => self.clone(),
            Op::WrapAdd if int_constant(self) == Some(0) => right.clone(),
            _ => self.clone().binary(op, right.clone()),
        }
    }

    /// A constant of the same type.
    fn number(&self, value: i128) -> Expr {
        Expr::int(value, self.ty.clone(), self.span)
    }

    fn cast(&self, ty: &Type) -> Expr {
        match (int_constant(self), ty) {
            _ if self.ty == *ty => self.clone(),
            (Some(value), Type::Int(int)) if (0..=i32::MAX.into()).contains(&value) && int.wrap(value) == value => {
                Expr::int(value, ty.clone(), self.span)
            }
            _ => self.clone().unary(Op::Cast, ty.clone()),
        }
    }

    fn length(&self) -> Expr {
        match self.ty {
            Type::Array(_, len) => count(len, self.span),
            _ => self.clone().unary(Op::Len, Type::USIZE),
        }
    }

    fn negated(&self) -> Expr {
        self.clone().unary(Op::Not, Type::Bool)
    }
}
