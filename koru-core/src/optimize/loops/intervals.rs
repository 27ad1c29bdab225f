//! Drops the check of a cast whose operand always fits, such as `@intCast(x & 255)`.

use std::collections::BTreeMap;

use crate::ir::{Expr, ExprKind, For, Int, LocalId, Op, Over, Program, StepKind, any_expr, each_step_mut};
use crate::optimize::exprs::{as_op, int_constant, int_type};
use crate::optimize::usage::{Usage, each_root};

/// The lowest and the highest value.
type Interval = (i128, i128);

pub fn is_checked_cast(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Op(Op::CheckedCast, _))
}

/// What `int` holds on every target: a `usize` may be only 32 bits wide.
pub fn portable_range(int: Int) -> Interval {
    range(if int.size { Int::fixed(int.signed, 32) } else { int })
}

fn range(int: Int) -> Interval {
    (int.min(), int.max().min(i128::MAX as u128) as i128)
}

/// Takes it that the item of a range is at most `highest_item`.
pub fn drop_cast_checks(program: &Program, each: &mut For, highest_item: u64) {
    if !any_expr(&each.body, is_checked_cast) {
        return;
    }
    let (usage, mut known) = (Usage::of(program, &each.body), Intervals::default());
    if let Over::Range(_, end) = &each.over {
        let highest = int_constant(end).map_or(i128::MAX, |end| (end - 1).max(0));
        known.0.insert(each.item, (0, highest.min(highest_item.into())));
    }
    each_step_mut(&mut each.body, &mut |step| {
        each_root(step, |root| root.rewrite(&mut |expr| known.drop_check(expr)));
        if let StepKind::Let { local, value } = &step.kind
            && !usage.is_changed(*local)
        {
            known.0.extend(known.of(value).map(|interval| (*local, interval)));
        }
    });
}

#[derive(Default)]
struct Intervals(BTreeMap<LocalId, Interval>);

impl Intervals {
    fn drop_check(&self, expr: &mut Expr) {
        let target = int_type(expr).map(portable_range);
        if let (ExprKind::Op(op @ Op::CheckedCast, operands), Some(target)) = (&mut expr.kind, target)
            && self.of(&operands[0]).is_some_and(|interval| lies_in(interval, target))
        {
            *op = Op::Cast;
        }
    }

    fn of(&self, expr: &Expr) -> Option<Interval> {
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
            (Op::Cast, [flag]) if flag.ty == crate::ir::Type::Bool => return Some((0, 1)),
            (Op::Cast | Op::CheckedCast, [operand]) => return self.of(operand),
            (Op::If, [_, a, b]) | (_, [a, b]) => (self.of(a)?, self.of(b)?),
            _ => return None,
        };
        Some(match op {
            Op::Add | Op::WrapAdd => (a.0 + b.0, a.1 + b.1),
            Op::Sub | Op::WrapSub => (a.0 - b.1, a.1 - b.0),
            Op::Mul | Op::WrapMul if a.0 >= 0 && b.0 >= 0 => (a.0.checked_mul(b.0)?, a.1.checked_mul(b.1)?),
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

fn lies_in(inner: Interval, outer: Interval) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}
