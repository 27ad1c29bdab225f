//! Turns `keep:` into an exit at the place where its value can change.
//!
//! ```text
//! for i in 0..n keep !stop { if hit(i) { stop = true } }
//! if !stop { scope s { for i in 0..n { if hit(i) { stop = true; if stop { leave s } } } } }
//! ```

use crate::ir::{Block, Comparison, Expr, For, LabelId, Op, Over, Program, Step, StepKind};
use crate::optimize::exprs::{Build, as_op, bool_constant, int_constant, is_total};
use crate::optimize::usage::Usage;

/// Gives the label that the body now leaves, and the condition for starting. The condition is tested once more than it
/// was, after the last element, so it must be total.
pub fn stop_directly(program: &mut Program, each: &mut For) -> Option<(LabelId, Expr)> {
    // The source must be evaluated even if the loop does not start.
    let is_evaluated = match &each.over {
        Over::Range(..) => true,
        Over::Items(items) => is_total(items),
        Over::Iterator(_) => false,
    };
    let is_koru = |keep: &Expr| !crate::optimize::usage::reads(keep, |local| program[local].named);
    let keep = each.keep.take_if(|keep| is_evaluated && is_total(keep) && is_koru(keep))?;
    let label = program.label();
    test_after_change(program, &mut each.body, &keep, label);
    Some((label, keep))
}

/// If `keep` holds for only one value of a local: the step that gives the local that value. At the start of a round it
/// changes nothing, but tells a scan that no round depends on what the one before left there.
pub fn known_flag(program: &Program, each: &For, keep: &Expr) -> Option<Step> {
    let (flag, value) = match as_op(keep) {
        None => (keep, Expr::bool(true, keep.span)),
        Some((Op::Not, [flag])) => (flag, Expr::bool(false, keep.span)),
        Some((Op::Compare(Comparison::Eq), [flag, value])) if flag.ty == value.ty => (flag, value.clone()),
        Some(_) => return None,
    };
    let is_exact = int_constant(&value).is_some() || bool_constant(&value).is_some();
    flag.as_local()
        .filter(|&flag| is_exact && Usage::of(program, &each.body).get(flag).writes > 0)
        .map(|_| Step::set(flag.clone(), value))
}

fn test_after_change(program: &Program, block: &mut Block, keep: &Expr, label: LabelId) {
    let changes = |steps: &[Step]| !Usage::of(program, steps).is_stable(keep);
    if !changes(block) {
        return;
    }
    let Some((last, earlier)) = block.split_last_mut() else { return };
    match &mut last.kind {
        StepKind::If { cases, otherwise } if !changes(earlier) => {
            let branches = cases.iter_mut().map(|case| &mut case.body).chain([otherwise]);
            branches.for_each(|branch| test_after_change(program, branch, keep, label));
        }
        _ => block.push(Step::branch(keep.negated(), vec![Step::leave(label, keep.span)], Block::new())),
    }
}
