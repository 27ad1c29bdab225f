//! Rewrites an expression so that it can run where the program would not have run it: it has no branch, its
//! arithmetic wraps and its indices are settled. Wherever the original has a value, the new one has the same.

use super::proof::may_fault;
use super::vector::slow_operation;
use crate::ir::{Expr, ExprKind, Op};
use crate::optimize::exprs::{Build, int_type, is_total_itself, wrapping};

/// An expression, or why there is none.
pub type Total = Result<Expr, &'static str>;

/// `indices` are those that cannot fail, and `leaf` answers for what is not an operation.
pub fn total(expr: &Expr, indices: &[Expr], leaf: &impl Fn(&Expr) -> Total) -> Total {
    let ExprKind::Op(op, operands) = &expr.kind else { return leaf(expr) };
    slow_operation(expr).map_or(Ok(()), Err)?;
    let mut operands = operands.iter().map(|operand| total(operand, indices, leaf)).collect::<Result<Vec<_>, _>>()?;
    let op = match (op, int_type(expr)) {
        (Op::And, _) => Op::BitAnd,
        (Op::Or, _) => Op::BitOr,
        (Op::If, _) if expr.ty.is_scalar() => Op::Select,
        (Op::Neg, Some(_)) => return Ok(expr.number(0).minus(&operands[0])),
        (Op::Shl | Op::Shr, Some(int)) if !is_total_itself(expr) && !int.size && int_type(&operands[1]).is_some() => {
            operands[1] = operands[1].with(Op::BitAnd, &operands[1].number(i128::from(int.bits) - 1));
            return Ok(Expr::op(op.clone(), operands, expr.ty.clone(), expr.span));
        }
        (Op::Index, _) if !may_fault(expr, indices) => {
            return Ok(Expr::op(Op::Index, operands, expr.ty.clone(), expr.span));
        }
        (_, Some(_)) if operands.iter().all(|operand| int_type(operand).is_some()) => {
            wrapping(op).unwrap_or(op.clone())
        }
        _ => op.clone(),
    };
    let total = Expr::op(op, operands, expr.ty.clone(), expr.span);
    if is_total_itself(&total) { Ok(total) } else { Err("its test could fault past the hit") }
}

pub fn select(condition: &Expr, yes: Expr, no: Expr) -> Expr {
    let ty = yes.ty.clone();
    Expr::op(Op::Select, vec![condition.clone(), yes, no], ty, condition.span)
}
