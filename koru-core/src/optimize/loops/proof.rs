//! Settles the bounds checks and cast checks of a loop by one test before it. If the test fails, the plain loop runs,
//! and faults where it always did.
//!
//! ```text
//! for i in 0..n { if a[i] > 0 { s += b[i + k] * @intCast(i) } }
//!
//! if 0 < n and n <= a.len and k <= b.len and n <= b.len - k and n <= 2^63 {
//!     let window = b[k..k + n]
//!     for i in 0..n { if a[i] > 0 { s += window[i + k -% k] * (i as i64) } }
//! }
//! ```
//!
//! Indexing stays safe Rust. The test and the windows put each check in a form that the back end sees to be true. The
//! program's own index is still computed, so an overflow in it is still caught.

use super::affine::{Affine, Rounds};
use super::intervals::{drop_cast_checks, is_checked_cast, portable_range};
use crate::ir::{
    Block, Comparison, Expr, ExprKind, For, Hold, Int, LocalId, Op, Over, Program, Type, any_expr, each_expr_mut,
};
use crate::optimize::exprs::{Build, int_type, is_total_itself, same};

/// If casts remain, the loop is tried for items up to this, whose products still fit 64 bits.
const MODEST_ITEM: u64 = i32::MAX as u64 - 1;

#[derive(Default)]
pub struct Proof {
    /// What must hold for the rewritten loop to be right. It is total.
    pub condition: Option<Expr>,
    /// The steps that go between the test and the loop.
    pub windows: Block,
    /// The `Index` expressions of the rewritten loop that cannot fail.
    pub indices: Vec<Expr>,
    /// Some cast lost its check.
    pub casts: bool,
    /// Types that hold every item.
    pub item_fits: Vec<Type>,
}

/// Rewrites `each`, which runs over a range with settled bounds.
pub fn settle_checks(program: &mut Program, each: &mut For) -> Proof {
    let Over::Range(start, end) = each.over.clone() else { return Proof::default() };
    let had_casts = any_expr(&each.body, is_checked_cast);
    let rounds = Rounds::of(program, each);
    let mut prover = Prover {
        program,
        rounds,
        item: each.item,
        end,
        conditions: Vec::new(),
        views: Vec::new(),
        proof: Proof::default(),
    };
    each_expr_mut(&mut each.body, &mut |expr| prover.expr(expr));
    if had_casts {
        prover.settle_other_casts(each);
    }
    let Prover { conditions, proof, end, .. } = prover;
    let is_entered = (!conditions.is_empty()).then(|| start.is(Comparison::Lt, &end));
    Proof { condition: is_entered.map(|first| conditions.iter().fold(first, |all, next| all.and(next))), ..proof }
}

struct Prover<'a> {
    program: &'a mut Program,
    rounds: Rounds,
    item: LocalId,
    end: Expr,
    conditions: Vec<Expr>,
    /// Each window: of what, from where, and its local.
    views: Vec<[Expr; 3]>,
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

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Op(op @ Op::CheckedCast, operands) if self.cast(&operands[0], &expr.ty).is_some() => {
                *op = Op::Cast;
                self.proof.casts = true;
            }
            ExprKind::Op(Op::Index, operands) => {
                if let [whole, index] = &mut operands[..]
                    && self.index(whole, index).is_some()
                {
                    self.proof.indices.push(expr.clone());
                }
            }
            _ => {}
        }
    }

    fn cast(&mut self, operand: &Expr, to: &Type) -> Option<()> {
        let (from, &Type::Int(target)) = (int_type(operand)?, to) else { return None };
        let (lowest, highest) = portable_range(target);
        let (lowest, highest) = (lowest.max(from.min()), highest.min(from.max().min(u64::MAX.into()) as i128));
        if operand.as_local() == Some(self.item) {
            self.require_items_up_to(highest);
            self.proof.item_fits.push(to.clone());
            return Some(());
        }
        let affine = self.rounds.affine(operand)?;
        let fits = self.rounds.stays_within(&affine, lowest, highest);
        self.require(affine.needs.into_iter().chain([fits]));
        Some(())
    }

    fn require_items_up_to(&mut self, highest: i128) {
        let end = self.end.cast(&Type::Int(Int::fixed(false, 64)));
        self.require((highest < u64::MAX.into()).then(|| end.is(Comparison::Le, &end.number(highest + 1))));
    }

    fn settle_other_casts(&mut self, each: &mut For) {
        let had_casts = any_expr(&each.body, is_checked_cast);
        drop_cast_checks(self.program, each, u64::MAX);
        if any_expr(&each.body, is_checked_cast) {
            let mut modest = each.clone();
            drop_cast_checks(self.program, &mut modest, MODEST_ITEM);
            if any_expr(&modest.body, is_checked_cast) {
                return;
            }
            *each = modest;
            self.require_items_up_to(MODEST_ITEM.into());
        }
        self.proof.casts |= had_casts;
    }

    fn index(&mut self, whole: &mut Expr, index: &mut Expr) -> Option<()> {
        let is_fixed =
            self.rounds.round.is_invariant(whole) && !whole.any(&mut |part| may_fault(part, &self.proof.indices));
        if !is_fixed && !matches!(whole.ty, Type::Array(..)) || whole.ty.element().is_none() {
            return None;
        }
        let length = whole.length();
        if index.as_local() == Some(self.item) {
            self.require([self.end.is(Comparison::Le, &length)]);
            return Some(());
        }
        let Affine { first, step, needs } = self.rounds.affine(index)?;
        let count = self.rounds.count.clone();
        let start = match step {
            0 if !crate::optimize::exprs::is_total(&whole.clone().index(first.clone())) => {
                self.require(needs.into_iter().chain([first.is(Comparison::Lt, &length)]));
                return Some(());
            }
            1 if is_fixed => first,
            -1 if is_fixed => first.minus(&count).plus(&count.number(1)),
            _ => return None,
        };
        self.require(needs);
        self.require([start.is(Comparison::Le, &length), count.is(Comparison::Le, &length.minus(&start))]);
        (*whole, *index) = (self.window(whole, &start), index.minus(&start));
        Some(())
    }

    fn window(&mut self, whole: &Expr, start: &Expr) -> Expr {
        if let Some([.., window]) = self.views.iter().find(|[of, from, _]| same(of, whole) && same(from, start)) {
            return window.clone();
        }
        let part = part_of(whole, start, &start.plus(&self.rounds.count));
        let window = self.program.keep("window", part, &mut self.proof.windows);
        self.views.push([whole.clone(), start.clone(), window.clone()]);
        window
    }
}

/// Whether this one operation can fault, given the `indices` that cannot.
pub fn may_fault(expr: &Expr, indices: &[Expr]) -> bool {
    !is_total_itself(expr) && !indices.iter().any(|known| same(known, expr))
}

/// A lent slice of an array, a slice, or the bytes of a text.
pub fn part_of(whole: &Expr, start: &Expr, end: &Expr) -> Expr {
    let ty = Type::Slice(whole.ty.element().unwrap_or(Type::Error).into(), Hold::Lent);
    Expr::op(Op::Slice, vec![whole.clone().converted(&ty), start.clone(), end.clone()], ty, whole.span)
}
