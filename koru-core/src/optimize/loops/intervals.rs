//! Finds the range of an integer expression. That drops the check of a cast whose operand always fits, such as
//! `@intCast(x & 255)`, and lets a division of small values run in 32 bits, which vectors can do.

use std::collections::BTreeMap;

use crate::ir::{
    Expr, ExprKind, For, Int, LocalId, Op, Over, Program, StepKind, Type, any_expr, each_expr_mut, each_step,
};
use crate::optimize::exprs::{Build, as_op, int_constant, int_type};
use crate::optimize::usage::Usage;

/// The lowest and the highest value.
pub type Interval = (i128, i128);

pub fn is_wide_division(expr: &Expr) -> bool {
    let Some((Op::Div | Op::Rem | Op::DivFloor | Op::Mod, [_, divisor])) = as_op(expr) else { return false };
    let is_awkward = |by: i128| by > 0 && by <= i32::MAX.into() && by.count_ones() > 1;
    int_type(expr).is_some_and(|int| int.bits == 64) && int_constant(divisor).is_some_and(is_awkward)
}

/// Vectors have no quick way to shift or divide a signed 64-bit number.
pub fn is_signed_shift(expr: &Expr) -> bool {
    let Some((op, [_, by])) = as_op(expr) else { return false };
    let halves = matches!(op, Op::Div | Op::Rem | Op::DivFloor | Op::Mod)
        && int_constant(by).is_some_and(|by| by.count_ones() == 1);
    (halves || matches!(op, Op::Shr)) && int_type(expr).is_some_and(|int| int.signed && int.bits == 64)
}

pub fn is_checked_cast(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Op(Op::CheckedCast, _))
}

/// What `int` holds on every target: a `usize` may be only 32 bits wide.
pub fn portable_range(int: Int) -> Interval {
    range(if int.size { Int::fixed(int.signed, 32) } else { int })
}

pub fn range(int: Int) -> Interval {
    (int.min(), int.max().min(i128::MAX as u128) as i128)
}

/// Takes it that the item of a range is at most `highest_item`.
pub fn use_intervals(program: &Program, each: &mut For, highest_item: u64) {
    if any_expr(&each.body, |expr| is_checked_cast(expr) || is_wide_division(expr) || is_signed_shift(expr)) {
        let known = Intervals::up_to(program, each, highest_item);
        each_expr_mut(&mut each.body, &mut |expr| known.improve(expr));
    }
}

/// Those of a loop's item, and of the locals of its body.
pub struct Intervals(BTreeMap<LocalId, Interval>);

impl Intervals {
    pub fn of_loop(program: &Program, each: &For) -> Intervals {
        Intervals::up_to(program, each, u64::MAX)
    }

    fn up_to(program: &Program, each: &For, highest_item: u64) -> Intervals {
        let (usage, mut known) = (Usage::of(program, &each.body), Intervals(BTreeMap::new()));
        if let Over::Range(_, end) = &each.over {
            let highest = int_constant(end).map_or(i128::MAX, |end| (end - 1).max(0));
            known.0.insert(each.item, (0, highest.min(highest_item.into())));
        }
        each_step(&each.body, &mut |step| {
            if let StepKind::Let { local, value } = &step.kind
                && !usage.is_changed(*local)
            {
                known.0.extend(known.of(value).map(|interval| (*local, interval)));
            }
        });
        known
    }

    fn improve(&self, expr: &mut Expr) {
        let (is_cast, is_division) = (is_checked_cast(expr), is_wide_division(expr));
        let (Some(int), true) = (int_type(expr), is_cast || is_division || is_signed_shift(expr)) else { return };
        let ExprKind::Op(op, operands) = &mut expr.kind else { return };
        let Some(interval) = self.of(&operands[0]) else { return };
        let mut lanes = [false, true].into_iter().map(|signed| Int::fixed(signed, 32));
        if is_cast && lies_in(interval, portable_range(int)) {
            *op = Op::Cast;
        } else if let Some(lane) = lanes.find(|&lane| is_division && lies_in(interval, range(lane))) {
            let narrow = operands[0].cast(&Type::Int(lane));
            *expr = narrow.with(op.clone(), &narrow.number(int_constant(&operands[1]).unwrap_or(1))).cast(&expr.ty);
        } else if !is_cast && !is_division && interval.0 >= 0 {
            let unsigned = Type::Int(Int { signed: false, ..int });
            let by = if matches!(op, Op::Shr) { operands[1].clone() } else { operands[1].cast(&unsigned) };
            *expr = operands[0].cast(&unsigned).with(op.clone(), &by).cast(&expr.ty);
        }
    }

    pub fn of(&self, expr: &Expr) -> Option<Interval> {
        let whole = range(int_type(expr).filter(|int| int.bits <= 64)?);
        let found = match &expr.kind {
            ExprKind::Const(_) => int_constant(expr).map(|value| (value, value)),
            ExprKind::Local(local) => self.0.get(local).copied(),
            _ => as_op(expr).and_then(|(op, operands)| self.of_op(op, operands)),
        };
        // A result that can leave its type may have wrapped.
        Some(found.filter(|&found| lies_in(found, whole)).unwrap_or(whole))
    }

    fn of_op(&self, op: &Op, operands: &[Expr]) -> Option<Interval> {
        let (a, b) = match (op, operands) {
            (Op::Len, _) => return Some((0, i64::MAX.into())),
            (Op::Cast, [flag]) if flag.ty == Type::Bool => return Some((0, 1)),
            (Op::Cast | Op::CheckedCast, [operand]) => return self.of(operand),
            (Op::Abs, [operand]) => return self.of(operand).map(|(low, high)| (0, low.abs().max(high.abs()))),
            (Op::If, [_, a, b]) | (_, [a, b]) => (self.of(a)?, self.of(b)?),
            _ => return None,
        };
        Some(match op {
            Op::Add | Op::WrapAdd => (a.0 + b.0, a.1 + b.1),
            Op::Sub | Op::WrapSub => (a.0 - b.1, a.1 - b.0),
            Op::Mul | Op::WrapMul => {
                let corners =
                    [a.0.checked_mul(b.0)?, a.0.checked_mul(b.1)?, a.1.checked_mul(b.0)?, a.1.checked_mul(b.1)?];
                (corners.into_iter().min()?, corners.into_iter().max()?)
            }
            Op::BitOr | Op::BitXor if a.0 >= 0 && b.0 >= 0 => {
                (0, (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            Op::Div if a.0 >= 0 && b.0 > 0 => (a.0 / b.1, a.1 / b.0),
            Op::Rem if b.0 >= 0 => (if a.0 >= 0 { 0 } else { 1 - b.1.max(1) }, (b.1 - 1).max(0)),
            Op::Mod if b.0 >= 0 => (0, (b.1 - 1).max(0)),
            Op::BitAnd if b.0 >= 0 => (0, b.1),
            Op::BitAnd if a.0 >= 0 => (0, a.1),
            Op::Shr if b.0 == b.1 && (0..int_type(&operands[0])?.bits.into()).contains(&b.0) => {
                (a.0 >> b.0, a.1 >> b.0)
            }
            Op::Min => (a.0.min(b.0), a.1.min(b.1)),
            Op::Max => (a.0.max(b.0), a.1.max(b.1)),
            Op::If => (a.0.min(b.0), a.1.max(b.1)),
            _ => return None,
        })
    }
}

pub fn lies_in(inner: Interval, outer: Interval) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}
