//! Replaces a 64-bit product of the round's number by a running sum. Most vector units cannot multiply 64 bits, and
//! back ends make this change only in scalar loops.
//!
//! ```text
//! for i in 0..n { f(i *% k) }      let next = 0; for i in 0..n { let product = next; next +%= k; f(product) }
//! ```

use super::affine::Rounds;
use crate::ir::{Block, Expr, For, Op, Over, Program, Step, any_expr, each_step_mut};
use crate::optimize::exprs::{Build, as_op, int_constant, int_type, is_total};

/// Gives the steps that go before `each`.
pub fn replace_products(program: &mut Program, each: &mut For) -> Block {
    if each.reverse || !matches!(each.over, Over::Range(..)) || !any_expr(&each.body, is_wide_product) {
        return Block::new();
    }
    let rounds = Rounds::of(program, each);
    let mut inductor = Inductor { program, rounds, before: Block::new(), first: Block::new() };
    each_step_mut(&mut each.body, &mut |step| step.each_root_mut(|root| inductor.expr(root)));
    each.body.splice(..0, inductor.first);
    inductor.before
}

fn is_wide_product(expr: &Expr) -> bool {
    let is_shift = |factor: &Expr| int_constant(factor).is_some_and(|factor| factor.count_ones() == 1);
    matches!(as_op(expr), Some((Op::WrapMul, factors)) if !factors.iter().any(is_shift))
        && int_type(expr).is_some_and(|int| int.bits == 64)
}

struct Inductor<'a> {
    program: &'a mut Program,
    rounds: Rounds,
    before: Block,
    /// The steps that start each round.
    first: Block,
}

impl Inductor<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let Some((first, step)) = self.progression(expr) else {
            return expr.operands_mut().iter_mut().for_each(|operand| self.expr(operand));
        };
        let next = self.program.keep("next", first, &mut self.before);
        *expr = self.program.keep("product", next.clone(), &mut self.first);
        self.first.push(Step::set(next.clone(), next.plus(&step)));
    }

    /// The first value of such a product, and what each round adds.
    fn progression(&self, expr: &Expr) -> Option<(Expr, Expr)> {
        let [a, b] = is_wide_product(expr).then(|| expr.operands())? else { return None };
        let (moving, factor) = if self.rounds.round.is_invariant(b) { (a, b) } else { (b, a) };
        let is_safe = is_total(expr) && self.rounds.round.is_invariant(factor);
        let moving =
            self.rounds.affine(moving).filter(|moving| is_safe && moving.step == 1 && moving.needs.is_empty())?;
        Some((moving.first.with(Op::WrapMul, factor), factor.clone()))
    }
}
