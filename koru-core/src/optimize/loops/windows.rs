//! Shows the back end, without `unsafe`, that the settled indices of a loop cannot fail.
//!
//! ```text
//! for i in a..b { s += xs[i + k] }
//!
//! let count = b - a; let window = xs[a + k..a + k + count]
//! for round in 0..count { let i = a + round; s += window[i + k -% (a + k)] }
//! ```
//!
//! The program's own index is still computed, so an overflow in it is still caught.

use super::affine::{Affine, Rounds};
use super::proof::may_fault;
use crate::ir::{Block, Expr, ExprKind, For, Hold, Op, Over, Program, Step, Type, each_expr_mut};
use crate::optimize::exprs::{Build, as_op, count, int_constant, is_atom, same};

/// Gives the steps that go before `each`, whose range must not be empty if it has a settled index. The new `Index`
/// expressions join `indices`.
pub fn through_windows(program: &mut Program, each: &mut For, indices: &mut Vec<Expr>) -> Block {
    let (Over::Range(start, _), false) = (each.over.clone(), indices.is_empty()) else { return Block::new() };
    let (rounds, mut steps) = (Rounds::of(program, each), Block::new());
    let mut length = rounds.count.clone();
    // A written array has no window, but its length is a constant that the range can be cut to.
    let written = indices.iter().filter_map(as_op).filter(|(_, parts)| !rounds.round.is_invariant(&parts[0]));
    let lengths =
        written.filter(|(_, parts)| parts[1].as_local() == Some(each.item)).map(|(_, parts)| parts[0].length());
    if let Some(shortest) = lengths.min_by_key(int_constant) {
        length = length.with(Op::Min, &shortest.minus(&start.with(Op::Min, &shortest)));
    }
    let length = if is_atom(&length) { length } else { program.keep("count", length, &mut steps) };
    let mut glazier = Glazier { program, rounds, length: length.clone(), indices, views: Vec::new(), steps };
    each_expr_mut(&mut each.body, &mut |expr| glazier.expr(expr));
    let steps = glazier.steps;
    if int_constant(&start) != Some(0) {
        let round = program.temporary("round", Type::USIZE, start.span);
        let item = start.plus(&program.read(round, start.span));
        each.body.insert(0, Step::bind(std::mem::replace(&mut each.item, round), item));
    }
    each.over = Over::Range(count(0, start.span), length);
    steps
}

struct Glazier<'a> {
    program: &'a mut Program,
    rounds: Rounds,
    length: Expr,
    indices: &'a mut Vec<Expr>,
    /// Each window: of what, from where, and its local.
    views: Vec<[Expr; 3]>,
    steps: Block,
}

impl Glazier<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        if !matches!(as_op(expr), Some((Op::Index, _))) || may_fault(expr, self.indices) {
            return;
        }
        let ExprKind::Op(_, operands) = &mut expr.kind else { return };
        let [whole, index] = &mut operands[..] else { return };
        if let Some(start) = self.start(whole, index) {
            (*whole, *index) = (self.window(whole, &start), index.minus(&start));
            self.indices.push(expr.clone());
        }
    }

    fn start(&self, whole: &Expr, index: &Expr) -> Option<Expr> {
        let is_fixed = self.rounds.round.is_invariant(whole) && !whole.any(&mut |part| may_fault(part, self.indices));
        self.rounds.affine(index).filter(|_| is_fixed).and_then(|affine| lowest(&affine, &self.length))
    }

    fn window(&mut self, whole: &Expr, start: &Expr) -> Expr {
        if let Some([.., window]) = self.views.iter().find(|[of, from, _]| same(of, whole) && same(from, start)) {
            return window.clone();
        }
        let window = self.program.keep("window", part_of(whole, start, &start.plus(&self.length)), &mut self.steps);
        self.views.push([whole.clone(), start.clone(), window.clone()]);
        window
    }
}

/// The lowest of `count` values of `index`, if they are neighbours.
pub fn lowest(index: &Affine, count: &Expr) -> Option<Expr> {
    match index.step {
        1 => Some(index.first.clone()),
        -1 => Some(index.first.minus(count).plus(&count.number(1))),
        _ => None,
    }
}

/// A lent slice of an array, a slice, or the bytes of a text.
pub fn part_of(whole: &Expr, start: &Expr, end: &Expr) -> Expr {
    let ty = Type::Slice(whole.ty.element().unwrap_or(Type::Error).into(), Hold::Lent);
    Expr::op(Op::Slice, vec![whole.clone().converted(&ty), start.clone(), end.clone()], ty, whole.span)
}
