//! Moves a dispatch out of the loops around it, so that it is paid for once, and not for each row.
//!
//! ```text
//! for row in 0..m { if n is long { dispatch { fast } } else { short } }
//!
//! if n is long { dispatch { for row in 0..m { fast } } } else { for row in 0..m { short } }
//! ```

use std::collections::BTreeMap;

use super::{LARGEST_COPIED, is_length_test, vectorizes};
use crate::ir::{
    Block, Expr, LocalId, Op, Program, Step, StepKind, Type, any_expr, any_step, each_expr, each_expr_mut, each_step,
    each_step_mut, fresh_copy, holds_rust, replace_steps, size,
};
use crate::optimize::exprs::{as_op, is_total, same, take};
use crate::optimize::usage::Round;

/// In operations. Without a limit, one `let` after another could multiply.
const LARGEST_TEST: usize = 32;

/// `steps` stand for one loop. Tells whether they changed.
pub fn dispatch_once(program: &mut Program, steps: &mut Block) -> bool {
    if !any_step(steps, |step| matches!(step.kind, StepKind::Dispatch(_)))
        || size(steps) > 2 * LARGEST_COPIED
        || !fits_a_closure(steps)
    {
        return false;
    }
    let Some((test, hoisted)) = fixed_test(program, steps) else { return false };
    let long = fresh_copy(program, &where_it_holds(steps.clone(), &test));
    let short = where_it_fails(std::mem::take(steps), &test);
    steps.push(Step::branch(hoisted, vec![StepKind::Dispatch(long).at(test.span)], short));
    true
}

/// The first test of a length that is the same in every round: as it stands there, and as it can stand before `steps`.
fn fixed_test(program: &Program, steps: &[Step]) -> Option<(Expr, Expr)> {
    let (round, mut known) = (Round::of(program, steps, None), BTreeMap::new());
    let hoisted = |expr: &Expr, known: &BTreeMap<LocalId, Expr>| {
        let (mut expr, mut size) = (expr.clone(), 0);
        expr.rewrite(&mut |part| {
            *part = part.as_local().and_then(|local| known.get(&local).cloned()).unwrap_or_else(|| take(part))
        });
        let is_large = expr.any(&mut |_| {
            size += 1;
            size > LARGEST_TEST
        });
        (!is_large && is_total(&expr) && round.is_invariant(&expr)).then_some(expr)
    };
    each_step(steps, &mut |step| match &step.kind {
        StepKind::Let { local, value } if value.ty == Type::USIZE && !round.usage.is_changed(*local) => {
            known.extend(hoisted(value, &known).map(|value| (*local, value)));
        }
        _ => {}
    });
    let mut found = None;
    each_expr(steps, &mut |expr| {
        if found.is_none() && is_length_test(expr) {
            found = hoisted(expr, &known).map(|hoisted| (expr.clone(), hoisted));
        }
    });
    found
}

/// Whether `steps` only compute, on values that mean the same when they are copied into a closure and out again.
pub fn fits_a_closure(steps: &[Step]) -> bool {
    let can_leave = |value: &Expr| !value.ty.borrows();
    let fits = |step: &Step| match &step.kind {
        StepKind::Set { value, .. } => can_leave(value),
        StepKind::Leave { value, .. } => value.iter().all(can_leave),
        StepKind::Again { values, .. } => values.iter().all(|(_, value)| can_leave(value)),
        StepKind::Let { .. } | StepKind::Eval(_) | StepKind::Trap(_) | StepKind::If { .. } => true,
        StepKind::Scope { .. } | StepKind::Loop { .. } | StepKind::For(_) | StepKind::Dispatch(_) => true,
        _ => false,
    };
    let is_moved = |ty: &Type| matches!(ty, Type::Handle(_) | Type::Table(_) | Type::Source(_));
    !holds_rust(steps) && !any_step(steps, |step| !fits(step)) && !any_expr(steps, |expr| expr.ty.any(&is_moved))
}

/// `steps` as they run under dispatch, where the build is known to vectorize.
fn where_it_holds(mut steps: Block, test: &Expr) -> Block {
    each_expr_mut(&mut steps, &mut |expr| {
        if same(expr, test) {
            *expr = vectorizes(expr.span);
        }
    });
    let is_known = |condition: &Expr| matches!(as_op(condition), Some((Op::Vectorizes, _)));
    replace_steps(&mut steps, &mut |mut step, out| {
        match &mut step.kind {
            StepKind::Dispatch(body) => return out.append(body),
            StepKind::If { cases, otherwise } if cases.first().is_some_and(|case| is_known(&case.condition)) => {
                *otherwise = std::mem::take(cases).swap_remove(0).body;
            }
            _ => {}
        }
        out.push(step);
    });
    steps
}

fn where_it_fails(mut steps: Block, test: &Expr) -> Block {
    each_step_mut(&mut steps, &mut |step| {
        if let StepKind::If { cases, .. } = &mut step.kind {
            cases.retain(|case| !needs(&case.condition, test));
        }
    });
    steps
}

fn needs(condition: &Expr, test: &Expr) -> bool {
    same(condition, test)
        || matches!(as_op(condition), Some((Op::And, parts)) if parts.iter().any(|part| needs(part, test)))
}
