//! Rewrites a label loop, or a tail call, that counts by one as a `for`, which the other passes know.
//!
//! ```text
//! loop (i, sum) { if i < n { again(i + 1, sum + f(i)) } else { rest } }
//!
//! let i, sum
//! loop { if i < n { for round in 0..n - i { sum = sum + f(i + round) }; i = i + rounds; again } else { rest } }
//! ```
//!
//! The outer loop runs again only for a distance that a 32-bit `usize` could not hold, or after the counter wraps.

use super::is_copyable_body;
use crate::ir::{
    Block, Comparison, Expr, For, Int, LabelId, LocalId, Op, Over, Program, Step, StepKind, Type, each_expr_mut,
    each_step, fresh_copy, replace_steps,
};
use crate::optimize::exprs::{Build, as_op, count, int_constant, int_type, is_total, mirrored};
use crate::optimize::usage::{Round, reads, runs_out};

const MOST_ROUNDS: i128 = i32::MAX as i128;
const UNCOUNTED: &str = "its rounds cannot be counted in advance";

/// The steps that can replace the loop `step`. `improve` pushes what stands for the `for`; it is also told which locals
/// that carries.
pub fn as_for(
    program: &mut Program,
    step: &Step,
    improve: &mut impl FnMut(&mut Program, For, &[LocalId], &mut Block),
) -> Result<Block, &'static str> {
    let StepKind::Loop { body, .. } = &step.kind else { return Err(UNCOUNTED) };
    if !is_copyable_body(body) {
        return Err("it holds another loop or Rust steps, or is large");
    }
    let Some(StepKind::Loop { label, vars, body }) =
        fresh_copy(program, std::slice::from_ref(step)).pop().map(|copy| copy.kind)
    else {
        return Err(UNCOUNTED);
    };
    let round = Round::of(program, &body, vars.iter().map(|(var, _)| *var));
    let is_simple = |(var, _): &(LocalId, Expr)| {
        program[*var].ty.is_scalar() && round.usage.is_free(program, *var) && !round.usage.is_changed(*var)
    };
    if !vars.iter().all(is_simple) {
        return Err("it carries more than numbers");
    }
    let (test, goes_on, stops) = split(body, label).ok_or(UNCOUNTED)?;
    let counter = Counter::of(&test, &goes_on, label, &vars, &round).ok_or(UNCOUNTED)?;
    let (span, done) = (step.span, program.label());
    let mut counting = Block::new();
    let rounds = program.keep("rounds", counter.rounds(), &mut counting);
    let each = counter.each(program, goes_on, label, done, &rounds);
    improve(program, each, &vars.iter().map(|(var, _)| *var).collect::<Vec<_>>(), &mut counting);
    counting.push(Step::set(counter.value.clone(), counter.after(&rounds)));
    counting.push(StepKind::Again { label, values: Vec::new() }.at(span));
    let outer = StepKind::Loop { label, vars: Vec::new(), body: vec![Step::branch(counter.test(), counting, stops)] };
    let steps = vars.into_iter().map(|(var, first)| Step::bind(var, first)).chain([outer.at(span)]);
    Ok(vec![Step::scope(done, steps.collect(), span)])
}

/// The first test of `body`, turned so that it holds while the loop goes on; the steps for then; and those for after.
fn split(mut body: Block, label: LabelId) -> Option<(Expr, Block, Block)> {
    let rest = body.split_off(1.min(body.len()));
    let StepKind::If { mut cases, otherwise } = body.pop()?.kind else { return None };
    let first = (!cases.is_empty()).then(|| cases.remove(0))?;
    let span = first.condition.span;
    let mut sides =
        [first.body, if cases.is_empty() { otherwise } else { vec![StepKind::If { cases, otherwise }.at(span)] }];
    if !rest.is_empty() {
        let mut reaching = sides.iter_mut().filter(|side| runs_out(side));
        reaching.next()?.extend(rest);
        reaching.next().is_none().then_some(())?;
    }
    let [yes, no] = sides;
    match (jumps(&yes, label).is_empty(), jumps(&no, label).is_empty()) {
        (false, true) => Some((first.condition, yes, no)),
        (true, false) => Some((opposite(first.condition)?, no, yes)),
        _ => None,
    }
}

/// Right for integers, which is all that a counter is compared with.
fn opposite(mut test: Expr) -> Option<Expr> {
    let crate::ir::ExprKind::Op(Op::Compare(comparison), _) = &mut test.kind else { return None };
    *comparison = match comparison {
        Comparison::Eq => Comparison::Ne,
        Comparison::Ne => Comparison::Eq,
        Comparison::Lt => Comparison::Ge,
        Comparison::Le => Comparison::Gt,
        Comparison::Gt => Comparison::Le,
        Comparison::Ge => Comparison::Lt,
    };
    Some(test)
}

fn jumps(block: &[Step], label: LabelId) -> Vec<&[(LocalId, Expr)]> {
    let mut jumps = Vec::new();
    each_step(block, &mut |step| match &step.kind {
        StepKind::Again { label: target, values } if *target == label => jumps.push(&values[..]),
        _ => {}
    });
    jumps
}

/// The loop goes on while `value` compares so with `limit`, and every jump moves `value` one towards it.
struct Counter {
    value: Expr,
    comparison: Comparison,
    limit: Expr,
    rises: bool,
}

impl Counter {
    fn of(test: &Expr, body: &[Step], label: LabelId, vars: &[(LocalId, Expr)], round: &Round) -> Option<Counter> {
        let (&Op::Compare(comparison), [a, b]) = as_op(test)? else { return None };
        let (value, comparison, limit) =
            if round.is_invariant(b) { (a, comparison, b) } else { (b, mirrored(comparison), a) };
        let var = value.as_local().filter(|local| vars.iter().any(|(var, _)| var == local))?;
        int_type(value)
            .filter(|int| int.bits <= 64 && value.ty == limit.ty && round.is_invariant(limit) && is_total(limit))?;
        let step =
            |values: &[(LocalId, Expr)]| step_of(&values.iter().find(|(other, _)| *other == var)?.1, var, body, round);
        let steps: Vec<i128> = jumps(body, label).into_iter().map(step).collect::<Option<_>>()?;
        let rises = steps.iter().all(|&step| step == 1);
        let approaches = match comparison {
            Comparison::Lt | Comparison::Le => rises,
            Comparison::Gt | Comparison::Ge => steps.iter().all(|&step| step == -1),
            Comparison::Ne => rises || steps.iter().all(|&step| step == -1),
            Comparison::Eq => false,
        };
        approaches.then(|| Counter { value: value.clone(), comparison, limit: limit.clone(), rises })
    }

    fn test(&self) -> Expr {
        self.value.is(self.comparison, &self.limit)
    }

    fn is_strict(&self) -> bool {
        matches!(self.comparison, Comparison::Lt | Comparison::Gt)
    }

    /// For how many rounds the test will hold, given that it holds now.
    fn rounds(&self) -> Expr {
        let distance = if self.rises { self.limit.minus(&self.value) } else { self.value.minus(&self.limit) };
        let int = int_type(&distance).unwrap_or(Int::USIZE);
        let distance = distance.cast(&Type::Int(Int { signed: false, ..int }));
        let is_inclusive = matches!(self.comparison, Comparison::Le | Comparison::Ge);
        let fits = int.bits < 32 || !is_inclusive && (int.bits == 32 || int.size);
        let rounds =
            if fits { distance } else { distance.with(Op::Min, &distance.number(MOST_ROUNDS)) }.cast(&Type::USIZE);
        rounds.plus(&rounds.number(is_inclusive.into()))
    }

    fn after(&self, rounds: &Expr) -> Expr {
        self.value.with(if self.rises { Op::WrapAdd } else { Op::WrapSub }, &rounds.cast(&self.value.ty))
    }

    /// `body` as the body of a `for`. Where it would have ended the loop by running out, it leaves `done`.
    fn each(&self, program: &mut Program, mut body: Block, label: LabelId, done: LabelId, rounds: &Expr) -> For {
        let (span, next) = (rounds.span, program.label());
        let var = self.value.as_local();
        let name = var.map_or("round".into(), |var| program[var].name.to_string());
        let (item, now) =
            (program.temporary(&name, Type::USIZE, span), program.temporary(&name, self.value.ty.clone(), span));
        each_expr_mut(&mut body, &mut |expr| {
            if expr.as_local() == var {
                *expr = program.read(now, expr.span);
            }
        });
        body.extend(runs_out(&body).then(|| Step::leave(done, span)));
        replace_steps(&mut body, &mut |step, out| match step.kind {
            StepKind::Again { label: target, values } if target == label => {
                self.assign(program, values, out);
                out.push(Step::leave(next, step.span));
            }
            _ => out.push(step),
        });
        let (over, value) = match self.value.ty == Type::USIZE && self.rises && self.is_strict() {
            true => (Over::Range(self.value.clone(), self.limit.clone()), program.read(item, span)),
            false => (Over::Range(count(0, span), rounds.clone()), self.after(&program.read(item, span))),
        };
        For {
            item,
            over,
            reverse: false,
            keep: None,
            body: vec![Step::bind(now, value), Step::scope(next, body, span)],
            parallel: false,
        }
    }

    /// Evaluates all `values` before any is stored. The counter's is evaluated only for the overflow that it may have.
    fn assign(&self, program: &mut Program, values: Vec<(LocalId, Expr)>, out: &mut Block) {
        let mut delayed = Block::new();
        for (at, (var, value)) in values.iter().enumerate() {
            let place = program.read(*var, value.span);
            if self.value.as_local() == Some(*var) {
                out.extend((!self.is_strict()).then(|| StepKind::Eval(value.clone()).at(value.span)));
            } else if values[at + 1..].iter().any(|(_, later)| reads(later, |local| local == *var)) {
                delayed.push(Step::set(place, program.keep("next", value.clone(), out)));
            } else {
                out.push(Step::set(place, value.clone()));
            }
        }
        out.append(&mut delayed);
    }
}

/// By how much `value` differs from `var`.
fn step_of(value: &Expr, var: LocalId, body: &[Step], round: &Round) -> Option<i128> {
    match as_op(value) {
        Some((Op::Add | Op::WrapAdd, [a, b])) if a.as_local() == Some(var) => int_constant(b),
        Some((Op::Add | Op::WrapAdd, [a, b])) if b.as_local() == Some(var) => int_constant(a),
        Some((Op::Sub | Op::WrapSub, [a, b])) if a.as_local() == Some(var) => int_constant(b).map(|by| -by),
        Some(_) => None,
        None => {
            let wanted = value.as_local().filter(|&local| !round.usage.is_changed(local))?;
            let mut found = None;
            each_step(body, &mut |step| match &step.kind {
                StepKind::Let { local, value } if *local == wanted => found = Some(value),
                _ => {}
            });
            step_of(found?, var, body, round)
        }
    }
}
