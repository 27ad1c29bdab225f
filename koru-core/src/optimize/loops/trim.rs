//! Turns tests that only pass over the first rounds, or that end the loop by count, into its bounds. The operators
//! `skip`, `skip-while`, `take` and `zip` are made of these.
//!
//! ```text
//! for i in 0..n { if skipped < 3 { skipped +%= 1 } else { f(i); taken +%= 1; if taken == 5 { leave } } }
//!
//! let from = min(3 - skipped, n); skipped +%= from
//! let is_cut = 5 - taken <= n - from
//! for i in from..(if is_cut { from + 5 - taken } else { n }) { f(i); taken +%= 1 }
//! if is_cut { leave }
//! ```

use super::counters::counter_of;
use super::{at, fresh_for, is_indexable, only_case, rounds, shell, stretch};
use crate::ir::{Block, Case, Comparison, Expr, For, Op, Program, Step, StepKind, holds_rust};
use crate::optimize::exprs::{Build, as_op, choose, count, is_total, same};
use crate::optimize::usage::{Round, reads};
use crate::source::Span;

/// Pushes what must precede `each`, and gives what must follow it if anything changed.
pub fn count_in_advance(program: &mut Program, each: &mut For, span: Span, before: &mut Block) -> Option<Block> {
    let mut after: Option<Block> = None;
    while each.body.iter().any(may_count)
        && let Some(total) = rounds(each).filter(|_| each.keep.is_none() && is_indexable(program, each))
    {
        let round = Round::of(program, &each.body, [each.item]);
        let mut trimmer = Trimmer { program, each, round, total, span, before };
        let ending = trimmer.skip().or_else(|| trimmer.skip_while());
        let Some(ending) = ending.or_else(|| trimmer.stop_before()).or_else(|| trimmer.stop_after()) else { break };
        // What is found later cuts the loop shorter still, so it is asked first.
        after.get_or_insert_default().splice(..0, ending);
    }
    after
}

/// A quick look for the counter or the flag that every rewrite needs. The rest takes time for each loop of a nest.
fn may_count(step: &Step) -> bool {
    match &step.kind {
        StepKind::Set { value, .. } => matches!(as_op(value), Some((Op::WrapAdd | Op::And, _))),
        StepKind::If { cases, .. } => {
            cases.first().is_some_and(|case| matches!(&case.body[..], [only] if may_count(only)))
        }
        _ => false,
    }
}

/// Each rewrite gives the steps for after the loop, if it applies.
struct Trimmer<'a> {
    program: &'a mut Program,
    each: &'a mut For,
    round: Round,
    total: Expr,
    span: Span,
    before: &'a mut Block,
}

/// A body, as the bindings that start it, the counters that end it, and the steps between.
struct Parts {
    lets: Block,
    middle: Block,
    increments: Block,
}

impl Trimmer<'_> {
    /// `if counter < limit { counter +%= 1 } else { .. }`
    fn skip(&mut self) -> Option<Block> {
        let Parts { lets, middle, increments } = self.parts();
        let [Step { kind: StepKind::If { cases, otherwise }, span }] = &middle[..] else { return None };
        let (Case { condition, body }, later) = cases.split_first()?;
        let (counter, limit) = self.test(condition, Comparison::Lt, body).filter(|_| body.len() == 1)?;
        let skipped = self.rounds_below(counter, limit, &lets)?;
        let evaluated = self.only_bindings(&lets, &count(0, self.span), &skipped);
        self.before.extend(evaluated);
        self.before.push(Step::set(counter.clone(), counter.plus(&skipped)));
        let rest = match later {
            [] => otherwise.clone(),
            _ => vec![StepKind::If { cases: later.to_vec(), otherwise: otherwise.clone() }.at(*span)],
        };
        self.start_later(Parts { lets, middle: rest, increments }, &skipped)
    }

    /// `flag = flag and passes; if !flag { .. }`. The bindings of the first round that fails are made twice.
    fn skip_while(&mut self) -> Option<Block> {
        let Parts { lets, middle, increments } = self.parts();
        let [latch @ Step { kind: StepKind::Set { place: flag, value }, .. }, gate] = &middle[..] else { return None };
        let (Case { condition, body }, local) = (only_case(gate)?, flag.as_local()?);
        let is_latch = matches!(as_op(value), Some((Op::And, [old, _])) if same(old, flag))
            && same(condition, &flag.negated())
            && self.round.carries_by_one_write(self.program, local);
        let searched = [&lets[..], std::slice::from_ref(latch)].concat();
        (is_latch && !holds_rust(&searched) && self.binds_apart(&lets) && self.is_apart(&value.operands()[1]))
            .then_some(())?;
        let (label, skipped) = (self.program.label(), self.program.keep("skipped", count(0, self.span), self.before));
        let mut search = self.copy(searched);
        search.body.push(Step::branch(flag.negated(), vec![Step::leave(label, self.span)], Block::new()));
        search.body.push(Step::set(skipped.clone(), skipped.plus(&count(1, self.span))));
        self.before.push(Step::scope(label, vec![at(search, self.span)], self.span));
        self.start_later(Parts { lets, middle: body.clone(), increments }, &skipped)
    }

    /// `if counter >= limit { leave }; ..; counter +%= 1`
    fn stop_before(&mut self) -> Option<Block> {
        let Parts { lets, mut middle, increments } = self.parts();
        let Case { condition, body } = only_case(middle.first()?).filter(|case| only_leaves(&case.body))?.clone();
        let (counter, limit) = self.test(&condition, Comparison::Ge, &self.each.body)?;
        let length = self.rounds_below(counter, limit, &lets)?;
        let ending = [self.only_bindings(&lets, &length, &count(1, self.span)), body].concat();
        middle.remove(0);
        self.each.body = [lets, middle, increments].concat();
        self.end_sooner(length.is(Comparison::Lt, &self.total), &length, ending)
    }

    /// `..; counter +%= 1; if counter == limit { leave }`
    fn stop_after(&mut self) -> Option<Block> {
        let Parts { lets, mut middle, increments } = self.parts();
        let Case { condition, body } = only_case(&middle.pop()?).filter(|case| only_leaves(&case.body))?.clone();
        let ((counter, limit), one) = (self.test(&condition, Comparison::Eq, &middle)?, count(1, self.span));
        let last = self.program.keep("last", limit.minus(counter).minus(&one), self.before);
        let is_cut = last.is(Comparison::Lt, &self.total);
        let length =
            self.program.keep("length", choose(is_cut.clone(), last.plus(&one), self.total.clone()), self.before);
        // The last round would have left before these.
        let undone = self.counters(&increments).map(|counter| Step::set(counter.clone(), counter.minus(&one)));
        let ending = undone.chain(body).collect();
        self.each.body = [lets, middle, increments].concat();
        self.end_sooner(is_cut, &length, ending)
    }

    fn parts(&self) -> Parts {
        let mut middle = self.each.body.clone();
        let counts = |step: &&Step| counter_of(self.program, &self.round, step).is_some();
        let increments = middle.split_off(middle.len() - middle.iter().rev().take_while(counts).count());
        let bound = middle.iter().take_while(|step| matches!(step.kind, StepKind::Let { .. })).count();
        Parts { lets: middle.drain(..bound).collect(), middle, increments }
    }

    fn counters<'s>(&self, steps: &'s [Step]) -> impl Iterator<Item = &'s Expr> {
        steps.iter().filter_map(|step| counter_of(self.program, &self.round, step))
    }

    /// The sides of `condition`, if it compares a counter that one of `steps` advances with a fixed limit.
    fn test<'e>(&self, condition: &'e Expr, wanted: Comparison, steps: &[Step]) -> Option<(&'e Expr, &'e Expr)> {
        let (Op::Compare(comparison), [counter, limit]) = as_op(condition)? else { return None };
        let is_fixed = self.round.is_invariant(limit) && is_total(limit);
        (*comparison == wanted && is_fixed && self.counters(steps).any(|known| same(known, counter)))
            .then_some((counter, limit))
    }

    /// Whether `value` is Koru's own, and reads nothing that the loop changes.
    fn is_apart(&self, value: &Expr) -> bool {
        !value.has_host() && !reads(value, |local| self.round.carries(local)) && self.round.usage.is_stable(value)
    }

    /// Whether `lets` can run in a loop of their own.
    fn binds_apart(&self, lets: &[Step]) -> bool {
        values(lets).all(|value| self.is_apart(value))
    }

    /// For how many rounds `counter` is below `limit`.
    fn rounds_below(&mut self, counter: &Expr, limit: &Expr, lets: &[Step]) -> Option<Expr> {
        let below = limit.minus(&counter.with(Op::Min, limit)).with(Op::Min, &self.total);
        (values(lets).all(is_total) || self.binds_apart(lets)).then(|| self.program.keep("below", below, self.before))
    }

    /// Has the faults that `lets` would have in the `length` rounds after the first `done`.
    fn only_bindings(&mut self, lets: &[Step], done: &Expr, length: &Expr) -> Block {
        let mut steps = Block::new();
        if !values(lets).all(is_total) {
            let over = stretch::part(self.program, self.each, &self.total, done, length, &mut steps);
            steps.push(at(For { over, ..self.copy(lets.to_vec()) }, self.span));
        }
        steps
    }

    fn copy(&mut self, body: Block) -> For {
        fresh_for(self.program, &For { body, ..shell(self.each) }, self.span)
    }

    fn start_later(&mut self, Parts { lets, middle, increments }: Parts, skipped: &Expr) -> Option<Block> {
        let advanced: Block = self.counters(&increments).map(|it| Step::set(it.clone(), it.plus(skipped))).collect();
        self.before.extend(advanced);
        self.each.body = [lets, middle, increments].concat();
        let length = self.total.minus(skipped);
        self.each.over = stretch::part(self.program, self.each, &self.total, skipped, &length, self.before);
        Some(Block::new())
    }

    fn end_sooner(&mut self, is_cut: Expr, length: &Expr, ending: Block) -> Option<Block> {
        let zero = count(0, self.span);
        self.each.over = stretch::part(self.program, self.each, &self.total, &zero, length, self.before);
        Some(vec![Step::branch(is_cut, ending, Block::new())])
    }
}

fn values(lets: &[Step]) -> impl Iterator<Item = &Expr> {
    lets.iter().filter_map(|step| if let StepKind::Let { value, .. } = &step.kind { Some(value) } else { None })
}

fn only_leaves(block: &[Step]) -> bool {
    matches!(block, [Step { kind: StepKind::Leave { value: None, .. }, .. }])
}
