//! Integers that change by a constant from one round of a loop to the next.

use std::collections::BTreeMap;

use crate::ir::{Comparison, Expr, For, Int, LocalId, Op, Over, Program, StepKind, Type, each_step};
use crate::optimize::exprs::{Build, as_op, int_constant, int_type, is_total, wrapping};
use crate::optimize::usage::Round;

/// Larger steps and longer formulas are of no use to a vector loop, and would let one `let` after another multiply.
const LARGEST_STEP: i128 = 1 << 20;
const LARGEST_FORMULA: usize = 32;

/// `first + step * round`, with wrapping. That is the value wherever the program's own arithmetic does not fault.
#[derive(Clone)]
pub struct Affine {
    /// Total, and the same before the loop.
    pub first: Expr,
    pub step: i128,
    /// It holds only if these do.
    pub needs: Vec<Expr>,
}

/// The rounds of one loop over a range, counted upwards even if it runs backwards.
pub struct Rounds {
    pub round: Round,
    pub count: Expr,
    known: BTreeMap<LocalId, Affine>,
}

impl Rounds {
    /// What it finds is true only if the range is not empty.
    pub fn of(program: &Program, each: &For) -> Rounds {
        let round = Round::of(program, &each.body, [each.item]);
        let mut rounds = Rounds { round, count: Expr::error(program[each.item].name.span), known: BTreeMap::new() };
        if let Over::Range(start, end) = &each.over {
            rounds.count = end.minus(start);
            rounds.known.insert(each.item, Affine { first: start.clone(), step: 1, needs: Vec::new() });
        }
        each_step(&each.body, &mut |step| {
            if let StepKind::Let { local, value } = &step.kind
                && !rounds.round.usage.is_changed(*local)
            {
                rounds.known.extend(rounds.affine(value).map(|affine| (*local, affine)));
            }
        });
        rounds
    }

    pub fn affine(&self, expr: &Expr) -> Option<Affine> {
        int_type(expr).filter(|int| int.bits <= 64)?;
        if let Some(known) = expr.as_local().and_then(|local| self.known.get(&local)) {
            return Some(known.clone());
        }
        if self.round.is_invariant(expr) && is_total(expr) {
            return Some(Affine { first: expr.clone(), step: 0, needs: Vec::new() });
        }
        if let Some((Op::Within(_), [operand, _])) = as_op(expr) {
            return self.converted(self.affine(operand)?, &expr.ty);
        }
        let affine = match as_op(expr).and_then(|(op, operands)| Some((wrapping(op)?, operands)))? {
            (Op::Cast, [operand]) => self.converted(self.affine(operand)?, &expr.ty)?,
            (op, [a, b]) => combined(op, self.affine(a)?, self.affine(b)?)?,
            _ => return None,
        };
        let mut size = affine.needs.len() * 4;
        affine.first.any(&mut |_| {
            size += 1;
            false
        });
        (affine.step.abs() <= LARGEST_STEP && size <= LARGEST_FORMULA).then_some(affine)
    }

    /// A wider type follows the narrower one only as long as that does not wrap.
    fn converted(&self, mut affine: Affine, ty: &Type) -> Option<Affine> {
        let (from, &Type::Int(to)) = (int_type(&affine.first)?, ty) else { return None };
        if to.bits > from.bits && affine.step != 0 {
            affine.needs.push(self.stays_within(&affine, from.min(), from.max() as i128));
        }
        Some(Affine { first: affine.first.cast(ty), ..affine })
    }

    /// The condition that `affine` lies between the two, which its type holds, in every round.
    pub fn stays_within(&self, affine: &Affine, lowest: i128, highest: i128) -> Expr {
        let wide = |signed: bool| Type::Int(Int::fixed(signed, 64));
        let first = affine.first.cast(&wide(int_type(&affine.first).is_some_and(|int| int.signed)));
        let (lowest, highest) = (first.number(lowest), first.number(highest));
        let starts_within = first.is(Comparison::Ge, &lowest).and(&first.is(Comparison::Le, &highest));
        if affine.step == 0 {
            return starts_within;
        }
        let room = if affine.step > 0 { highest.minus(&first) } else { first.minus(&lowest) }.cast(&wide(false));
        let steps = if affine.step.abs() == 1 { room } else { room.with(Op::Div, &room.number(affine.step.abs())) };
        starts_within.and(&self.count.minus(&self.count.number(1)).cast(&wide(false)).is(Comparison::Le, &steps))
    }
}

fn combined(op: Op, a: Affine, b: Affine) -> Option<Affine> {
    let step = match op {
        Op::WrapAdd => a.step + b.step,
        Op::WrapSub => a.step - b.step,
        _ if a.step == 0 && b.step == 0 => 0,
        _ if b.step == 0 => a.step.checked_mul(int_constant(&b.first)?)?,
        _ if a.step == 0 => b.step.checked_mul(int_constant(&a.first)?)?,
        _ => return None,
    };
    Some(Affine { first: a.first.with(op, &b.first), step, needs: [a.needs, b.needs].concat() })
}
