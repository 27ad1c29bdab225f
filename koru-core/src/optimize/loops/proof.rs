//! Settles the bounds checks and cast checks of a loop by one test before it. If the test fails, the plain loop runs,
//! and faults where it always did.
//!
//! ```text
//! for i in 0..n { if a[i] > 0 { s += b[i + k] * @intCast(i) } }
//!
//! if 0 < n and n <= a.len and k <= b.len and n <= b.len - k and n <= 2^63 {
//!     for i in 0..n { if a[i] > 0 { s += b[i + k] * (i as i64) } }
//! }
//! ```

use super::affine::Rounds;
use super::intervals::{is_checked_cast, is_signed_shift, is_wide_division, portable_range, use_intervals};
use super::windows::lowest;
use crate::ir::{
    Comparison, Expr, ExprKind, For, Int, LocalId, Op, Over, Program, Step, Type, each_expr, each_expr_mut,
};
use crate::optimize::exprs::{Build, int_constant, int_type, is_total_itself, same, take};

/// If casts or wide divisions remain, the loop is tried for items up to this, whose products still fit 64 bits.
const MODEST_ITEM: u64 = i32::MAX as u64 - 1;

#[derive(Default)]
pub struct Proof {
    /// What must hold for the rewritten loop to be right. It is total.
    pub condition: Option<Expr>,
    /// The `Index` expressions of the rewritten loop that cannot fail.
    pub indices: Vec<Expr>,
    /// Some cast lost its check.
    pub casts: bool,
    /// Some division became narrower.
    pub divisions: bool,
    /// What the condition allows.
    pub highest_item: Option<u64>,
}

/// Rewrites `each`, which runs over a range with settled bounds.
pub fn settle_checks(program: &Program, each: &mut For) -> Proof {
    let Over::Range(start, end) = each.over.clone() else { return Proof::default() };
    let rounds = Rounds::of(program, each);
    let mut prover = Prover { program, rounds, item: each.item, end, conditions: Vec::new(), proof: Proof::default() };
    each_expr_mut(&mut each.body, &mut |expr| prover.settle_cast(expr));
    prover.use_intervals(each);
    each_expr(&each.body, &mut |expr| prover.settle_index(expr));
    let Prover { conditions, proof, end, .. } = prover;
    let is_entered = (!conditions.is_empty()).then(|| start.is(Comparison::Lt, &end));
    Proof { condition: is_entered.map(|first| conditions.iter().fold(first, |all, next| all.and(next))), ..proof }
}

struct Prover<'a> {
    program: &'a Program,
    rounds: Rounds,
    item: LocalId,
    end: Expr,
    conditions: Vec<Expr>,
    proof: Proof,
}

impl Prover<'_> {
    fn require(&mut self, conditions: impl IntoIterator<Item = Expr>) {
        for condition in conditions {
            if !self.conditions.iter().any(|known| same(known, &condition)) {
                self.conditions.push(condition);
            }
        }
    }

    fn settle_cast(&mut self, expr: &mut Expr) {
        let allowed = match (&expr.kind, int_type(expr)) {
            (ExprKind::Op(Op::CheckedCast, _), Some(target)) => Some(portable_range(target)),
            (ExprKind::Op(Op::Within(_), operands), _) => {
                int_constant(&operands[1]).filter(|&bound| bound > 0).map(|bound| (0, bound - 1))
            }
            _ => None,
        };
        if allowed.and_then(|allowed| self.confine(&expr.operands()[0], allowed)).is_some() {
            *expr = take(&mut expr.operands_mut()[0]).cast(&expr.ty);
            self.proof.casts = true;
        }
    }

    /// Requires that `operand` lies between the two in every round.
    fn confine(&mut self, operand: &Expr, (lowest, highest): (i128, i128)) -> Option<()> {
        let from = int_type(operand)?;
        let (lowest, highest) = (lowest.max(from.min()), highest.min(from.max().min(u64::MAX.into()) as i128));
        if operand.as_local() == Some(self.item) {
            self.require_items_up_to(highest);
            return Some(());
        }
        let affine = self.rounds.affine(operand)?;
        let fits = self.rounds.stays_within(&affine, lowest, highest);
        self.require(affine.needs.into_iter().chain([fits]));
        Some(())
    }

    fn highest_item(&self) -> u64 {
        self.proof.highest_item.unwrap_or(u64::MAX)
    }

    fn require_items_up_to(&mut self, highest: i128) {
        self.proof.highest_item = Some(self.highest_item().min(highest as u64));
        let end = self.end.cast(&Type::Int(Int::fixed(false, 64)));
        self.require((highest < u64::MAX.into()).then(|| end.is(Comparison::Le, &end.number(highest + 1))));
    }

    fn use_intervals(&mut self, each: &mut For) {
        let before = costs(&each.body);
        if before == [0; 3] {
            return;
        }
        use_intervals(self.program, each, self.highest_item());
        if costs(&each.body)[..2] != [0; 2] {
            let mut modest = each.clone();
            use_intervals(self.program, &mut modest, MODEST_ITEM.min(self.highest_item()));
            if costs(&modest.body)[..2] != costs(&each.body)[..2] {
                *each = modest;
                self.require_items_up_to(MODEST_ITEM.into());
            }
        }
        let after = costs(&each.body);
        self.proof.casts |= after[0] < before[0];
        self.proof.divisions = after[1] < before[1];
    }

    /// Goes inwards first, since a row must be settled before an index into it can be.
    fn settle_index(&mut self, expr: &Expr) {
        if let ExprKind::Op(Op::Index, operands) = &expr.kind
            && may_fault(expr, &self.proof.indices)
        {
            self.settle_index(&operands[0]);
            if self.bound(&operands[0], &operands[1]).is_some() {
                self.proof.indices.push(expr.clone());
            }
        }
    }

    /// Requires that `index` is one of `whole` in every round.
    fn bound(&mut self, whole: &Expr, index: &Expr) -> Option<()> {
        let is_fixed =
            self.rounds.round.is_invariant(whole) && !whole.any(&mut |part| may_fault(part, &self.proof.indices));
        if !is_fixed && !matches!(whole.ty, Type::Array(..)) || whole.ty.element().is_none() {
            return None;
        }
        let (length, count) = (whole.length(), self.rounds.count.clone());
        let affine = self.rounds.affine(index)?;
        let conditions = match lowest(&affine, &count) {
            _ if index.as_local() == Some(self.item) => vec![self.end.is(Comparison::Le, &length)],
            Some(start) => vec![start.is(Comparison::Le, &length), count.is(Comparison::Le, &length.minus(&start))],
            None if affine.step == 0 => vec![affine.first.is(Comparison::Lt, &length)],
            None => return None,
        };
        self.require(affine.needs.into_iter().chain(conditions));
        Some(())
    }
}

/// How many casts are checked, how many divisions are too wide for vectors, and how many shifts are signed.
fn costs(body: &[Step]) -> [usize; 3] {
    let mut costs = [0; 3];
    each_expr(body, &mut |expr| {
        costs[0] += usize::from(is_checked_cast(expr));
        costs[1] += usize::from(is_wide_division(expr));
        costs[2] += usize::from(is_signed_shift(expr));
    });
    costs
}

/// Whether this one operation can fault, given the `indices` that cannot.
pub fn may_fault(expr: &Expr, indices: &[Expr]) -> bool {
    !is_total_itself(expr) && !indices.iter().any(|known| same(known, expr))
}
