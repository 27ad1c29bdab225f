//! Asks how often a guard holds, where the steps under it are costly. Lanes compute those steps for every round, so they
//! lose to a plain branch that is seldom taken.
//!
//! ```text
//! for i in 0..n { if a[i] > t { s += hash(a[i]) } }
//!
//! let hits = 0; if n is long { for k in 0..32 { hits += a[k * (n / 32)] > t } }
//! if hits >= 3 { dispatch { the loop } } else { the loop }
//! ```

use super::length::is_long;
use super::probe::probe;
use super::{at, fresh_for, only_case};
use crate::ir::{Block, Expr, For, Op, Over, Program, Step, Type, each_expr};
use crate::optimize::exprs::{Build, as_op, count, int_constant, int_type};
use crate::optimize::usage::Round;
use crate::source::Span;

const SAMPLES: usize = 32;
/// A mispredicted branch costs as much as lanes from about one hit in ten rounds.
const FEWEST_HITS: usize = 3;
/// A shorter loop would spend too much of its time on the samples.
pub const SHORTEST_SAMPLED: usize = 512;
/// In the units of [`cost`]. Cheaper steps take no longer in lanes than the branch around them does.
const COSTLY: usize = 24;

/// If `each` is costly steps under a guard: the steps that sample it, and the condition that the guard often holds.
/// They look at nothing unless `is_safe`, which must settle `indices`.
pub fn guard_is_common(
    program: &mut Program,
    each: &For,
    indices: &[Expr],
    is_safe: Expr,
    span: Span,
) -> Option<(Block, Expr)> {
    let (Over::Range(start, end), (last, lets)) = (&each.over, each.body.split_last()?) else { return None };
    let case = only_case(last)?;
    (cost(&case.body) >= COSTLY).then_some(())?;

    let (hit, sample) = (program.temporary("hit", Type::Bool, span), program.temporary("sample", Type::USIZE, span));
    let note = Step::set(program.read(hit, span), Expr::bool(true, span));
    let tested = [lets, &[Step::branch(case.condition.clone(), vec![note], Block::new())]].concat();
    let tested = probe(program, &tested, &Round::of(program, &each.body, [each.item]), hit, indices).ok()?;

    let (mut steps, samples) = (Block::new(), count(SAMPLES, span));
    let hits = program.keep("hits", count(0, span), &mut steps);
    let item = start.plus(&program.read(sample, span).with(Op::WrapMul, &end.minus(start).with(Op::Div, &samples)));
    let counted = Step::set(hits.clone(), hits.plus(&program.read(hit, span).cast(&Type::USIZE)));
    let body = [vec![Step::bind(each.item, item), Step::bind(hit, Expr::bool(false, span))], tested, vec![counted]];
    let over = Over::Range(count(0, span), samples);
    let sampling = For { item: sample, over, reverse: false, keep: None, body: body.concat(), parallel: false };
    steps.push(Step::branch(is_safe, vec![at(fresh_for(program, &sampling, span), span)], Block::new()));
    Some((steps, is_long(&hits, FEWEST_HITS)))
}

/// About how many AVX2 instructions `steps` take for eight rounds.
fn cost(steps: &[Step]) -> usize {
    let mut cost = 0;
    each_expr(steps, &mut |expr| {
        let (Some((op, operands)), Some(int)) = (as_op(expr), int_type(expr)) else { return };
        let is_shift = operands.get(1).and_then(int_constant).is_some_and(|by| by.count_ones() == 1);
        cost += match (op, int.bits) {
            (Op::Mul | Op::WrapMul, 64..) if !is_shift => 14,
            (Op::Div | Op::Rem | Op::DivFloor | Op::Mod, _) if !is_shift => 9,
            (_, 64..) => 2,
            _ => 1,
        };
    });
    cost
}
