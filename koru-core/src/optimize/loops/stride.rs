//! Steps over the items that a remainder guard would skip.
//!
//! ```text
//! for i in a..b { if i % k == r { body } }      for n in 0..count { let i = first + n * k; body }
//! ```

use crate::ir::{Block, Comparison, Expr, For, LocalId, Op, Over, Program, Step, StepKind, Type, any_expr};
use crate::optimize::exprs::{Build, as_op, choose, count, int_constant, int_type, is_atom, is_total};
use crate::optimize::usage::Round;

/// Up to this stride, loading every element into vectors beats picking some.
const DENSE_STRIDE: i128 = 4;

/// Rewrites `each` and pushes the steps that it now needs. Gives the condition under which both must run, or else the
/// reason why a remainder guard stays, if there is such a guard.
pub fn step_over(
    program: &mut Program,
    each: &mut For,
    highest_item: u64,
    out: &mut Block,
) -> Result<Expr, Option<&'static str>> {
    let Over::Range(start, end) = each.over.clone() else { return Err(None) };
    let Some((Step { kind: StepKind::If { cases, otherwise }, .. }, lets)) = each.body.split_last() else {
        return Err(None);
    };
    let reader = Reader { item: each.item, highest_item, lets, round: Round::of(program, &each.body, [each.item]) };
    let Guard { stride, residue, rest } = reader.guard(&cases.first().ok_or(None)?.condition).ok_or(None)?;
    let is_idle = |step: &Step| matches!(&step.kind, StepKind::Let { value, .. } if is_total(value));
    if cases.len() > 1 || !otherwise.is_empty() || each.keep.is_some() || !lets.iter().all(is_idle) {
        return Err(Some("another arm, a tap, a check or `keep:` sees the skipped items"));
    }
    let reads_memory = || any_expr(&each.body, |expr| matches!(as_op(expr), Some((Op::Index, _))));
    if int_constant(&stride).is_some_and(|stride| stride <= DENSE_STRIDE) && reads_memory() {
        return Err(Some("reading every element is faster"));
    }
    let (first, rounds) = first_and_count(program, [&start, &end], &stride, &residue, out);
    let round = program.temporary("round", Type::USIZE, start.span);
    let item = first.plus(&program.read(round, start.span).with(Op::WrapMul, &stride));
    if let Some(Step { kind: StepKind::If { mut cases, .. }, span }) = each.body.pop() {
        let body = cases.remove(0).body;
        match rest {
            Some(rest) => each.body.push(Step { span, ..Step::branch(rest, body, Block::new()) }),
            None => each.body.extend(body),
        }
    }
    each.body.insert(0, Step::bind(std::mem::replace(&mut each.item, round), item));
    each.over = Over::Range(count(0, start.span), rounds);
    Ok(start.is(Comparison::Lt, &end))
}

/// The range is not empty, so a zero `stride` faults here just as the first guard would have. Nothing can overflow.
fn first_and_count(
    program: &mut Program,
    [start, end]: [&Expr; 2],
    stride: &Expr,
    residue: &Expr,
    out: &mut Block,
) -> (Expr, Expr) {
    let phase = program.keep("phase", Expr { span: stride.span, ..start.with(Op::Rem, stride) }, out);
    let ahead = residue.minus(&phase);
    let skipped =
        program.keep("skipped", choose(residue.is(Comparison::Ge, &phase), ahead.clone(), ahead.plus(stride)), out);
    let (length, one) = (end.minus(start), start.number(1));
    let is_met = residue.is(Comparison::Lt, stride).and(&skipped.is(Comparison::Lt, &length));
    let rounds = choose(is_met, length.minus(&skipped).minus(&one).with(Op::Div, stride).plus(&one), start.number(0));
    (program.keep("first", start.plus(&skipped), out), program.keep("rounds", rounds, out))
}

/// `item % stride == residue and rest`
struct Guard {
    stride: Expr,
    residue: Expr,
    rest: Option<Expr>,
}

struct Reader<'a> {
    item: LocalId,
    highest_item: u64,
    /// The steps before the guard.
    lets: &'a [Step],
    round: Round,
}

impl<'a> Reader<'a> {
    /// The value of a local that is bound before the guard.
    fn resolved(&self, expr: &'a Expr) -> &'a Expr {
        let value = self.lets.iter().find_map(|step| match &step.kind {
            StepKind::Let { local, value }
                if expr.as_local() == Some(*local) && !self.round.usage.is_changed(*local) =>
            {
                Some(value)
            }
            _ => None,
        });
        value.map_or(expr, |value| self.resolved(value))
    }

    fn guard(&self, condition: &'a Expr) -> Option<Guard> {
        match as_op(self.resolved(condition))? {
            (Op::And, [first, second]) => {
                let guard = self.guard(first)?;
                Some(Guard { rest: Some(guard.rest.map_or(second.clone(), |rest| rest.and(second))), ..guard })
            }
            (Op::Compare(comparison), [a, b]) => {
                self.compared(*comparison, a, b).or_else(|| self.compared(*comparison, b, a))
            }
            _ => None,
        }
    }

    fn compared(&self, comparison: Comparison, remainder: &'a Expr, residue: &Expr) -> Option<Guard> {
        let stride = match as_op(self.resolved(remainder))? {
            (Op::Cast, [narrow]) if int_type(narrow)?.bits < int_type(remainder)?.bits => {
                return self.compared(comparison, narrow, residue);
            }
            (Op::Rem | Op::Mod, [item, stride]) if self.is_item(item) => self.as_count(stride)?,
            (Op::BitAnd, [item, mask]) if self.is_item(item) => {
                let stride =
                    u32::try_from(int_constant(mask)?).ok()?.checked_add(1).filter(|size| size.is_power_of_two())?;
                count(stride as usize, mask.span)
            }
            _ => return None,
        };
        let residue = match (comparison, int_constant(&stride), int_constant(residue)) {
            (_, Some(0 | 1), _) => return None,
            (Comparison::Eq, ..) => self.as_count(residue)?,
            (Comparison::Ne, Some(2), Some(other @ 0..=1)) => stride.number(1 - other),
            _ => return None,
        };
        Some(Guard { stride, residue, rest: None })
    }

    fn is_item(&self, expr: &'a Expr) -> bool {
        let expr = self.resolved(expr);
        let holds_items = int_type(expr).is_some_and(|int| int.max() >= self.highest_item.into());
        match as_op(expr) {
            Some((Op::Cast, [operand])) => holds_items && self.is_item(operand),
            _ => expr.as_local() == Some(self.item),
        }
    }

    /// The same number as a `usize`, if it is known to be one before the loop.
    fn as_count(&self, expr: &Expr) -> Option<Expr> {
        match int_constant(expr) {
            Some(value) => Some(count(u32::try_from(value).ok()? as usize, expr.span)),
            None => (expr.ty == Type::USIZE && is_atom(expr) && self.round.is_invariant(expr)).then(|| expr.clone()),
        }
    }
}
