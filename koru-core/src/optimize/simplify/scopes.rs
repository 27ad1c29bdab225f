//! Opens the scopes that inlining leaves. An outcome goes straight to its arm, and a result becomes a value.
//!
//! ```text
//! scope s { if i < n { leave s => more i } else { leave s => done } }      if i < n { let j = i; again }
//! | more j { again }                                                       else { print }
//! | done { print }
//! ```

use crate::ir::{
    Arm, Block, Expr, ExprKind, Flow, HostExit, LabelId, LocalId, Program, Step, StepKind, Then, any_expr, each_step,
    fresh_flow, holds_rust, replace_steps, size,
};
use crate::optimize::exprs::{borrows_temporary, choose, is_plain, zero};
use crate::optimize::usage::{declared_in, is_unseen, may_outlast, runs_out};

/// An arm up to this size may be copied to several places.
const SMALL_ARM: usize = 24;
/// Moving later steps into an `else` nests them one level deeper, so only this many are moved.
const MOST_MOVED_STEPS: usize = 12;

/// Tells whether anything changed.
pub fn open_scopes(program: &mut Program, steps: &mut Block) -> bool {
    let mut changed = false;
    replace_steps(steps, &mut |step, out| match step.kind {
        StepKind::Scope { label, body, then } => {
            let mut scope = Scope { label, body, then };
            changed |= scope.open(program, out);
            if !scope.body.is_empty() || !scope.then.arms.is_empty() || scope.then.result.is_some() {
                out.push(StepKind::Scope { label, body: scope.body, then: scope.then }.at(step.span));
            }
        }
        _ => out.push(step),
    });
    changed
}

struct Scope {
    label: LabelId,
    body: Block,
    then: Then,
}

impl Scope {
    /// Moves what it can to the end of `out`, and tells whether anything changed.
    fn open(&mut self, program: &mut Program, out: &mut Block) -> bool {
        if self.is_left_by_rust() {
            return false;
        }
        let changed = match self.then.result {
            Some(result) => self.bind_result(program, result, out),
            None => !self.then.arms.is_empty() && self.move_arms(program),
        };
        if self.then.result.is_some() || !self.then.arms.is_empty() {
            return changed;
        }
        drop_final_leaves(&mut self.body, self.label);
        if self.leaves().is_empty() && may_outlast(program, &self.body) {
            out.append(&mut self.body);
            return true;
        }
        changed
    }

    fn is_left_by_rust(&self) -> bool {
        any_expr(&self.body, |expr| match &expr.kind {
            ExprKind::Host(code, _) => matches!(code.exit, Some(HostExit::Tor(label, _)) if label == self.label),
            _ => false,
        })
    }

    /// The branch of each step that leaves this scope.
    fn leaves(&self) -> Vec<Option<usize>> {
        let mut leaves = Vec::new();
        each_step(&self.body, &mut |step| match step.kind {
            StepKind::Leave { label, branch, .. } if label == self.label => leaves.push(branch),
            _ => {}
        });
        leaves
    }

    /// Whether the scope is left only from inside `if`s, so from no loop, arm or print.
    fn is_left_directly(&mut self) -> bool {
        let mut direct = 0;
        each_direct_leave(&mut self.body, self.label, &mut |step, out| {
            direct += 1;
            out.push(step);
        });
        direct == self.leaves().len()
    }

    fn bind_result(&mut self, program: &mut Program, result: LocalId, out: &mut Block) -> bool {
        let ty = program[result].ty.clone();
        if !is_plain(&ty) || !self.is_left_directly() {
            return false;
        }
        let leaves = self.leaves().len();
        let value = self.body.last().and_then(|last| value_left(last, self.label));
        if let Some((value, _)) = value.filter(|(value, count)| *count == leaves && value.ty == ty)
            && may_outlast(program, &self.body)
            && !borrows_temporary(&value)
        {
            self.body.pop();
            out.append(&mut self.body);
            out.push(Step::bind(result, value));
        } else if ty.is_scalar() && !program[result].named && leaves > 0 {
            let (label, span) = (self.label, program[result].name.span);
            out.push(Step::bind(result, zero(&ty, span)));
            each_direct_leave(&mut self.body, label, &mut |step, out| {
                if let StepKind::Leave { value: Some(value), .. } = step.kind {
                    out.push(Step::set(program.read(result, span), value));
                }
                out.push(Step::leave(label, step.span));
            });
        } else {
            return false;
        }
        self.then.result = None;
        true
    }

    fn move_arms(&mut self, program: &mut Program) -> bool {
        let leaves = self.leaves();
        let uses = |branch: usize| leaves.iter().filter(|&&left| left == Some(branch)).count();
        let may_move = |(branch, arm): (usize, &Arm)| {
            let has_plain_payload = arm.payload.is_none_or(|payload| is_plain(&program[payload].ty));
            has_plain_payload
                && (uses(branch) == 1 || !holds_rust(&arm.body) && size(&arm.body) * uses(branch) <= 4 * SMALL_ARM)
        };
        if !self.then.arms.iter().enumerate().all(may_move)
            || !self.is_left_directly()
            || !declared_in(&self.body).iter().all(|&local| is_unseen(program, local))
        {
            return false;
        }
        let (label, mut arms) = (self.label, std::mem::take(&mut self.then).arms);
        each_direct_leave(&mut self.body, label, &mut |step, out| {
            let StepKind::Leave { branch: Some(branch), value, .. } = step.kind else { return out.push(step) };
            let arm = match uses(branch) {
                1 => std::mem::take(&mut arms[branch]),
                _ => fresh_arm(program, &arms[branch], step.span),
            };
            out.extend(arm.payload.zip(value).map(|(payload, value)| Step::bind(payload, value)));
            let goes_on = runs_out(&arm.body);
            out.extend(arm.body);
            out.extend(goes_on.then(|| Step::leave(label, step.span)));
        });
        true
    }
}

fn fresh_arm(program: &mut Program, arm: &Arm, span: crate::source::Span) -> Arm {
    let flow =
        Flow { label: program.label(), params: arm.payload.into_iter().collect(), steps: arm.body.clone(), span };
    let flow = fresh_flow(program, &flow);
    Arm { payload: flow.params.first().copied(), body: flow.steps }
}

/// Replaces each step that leaves `label` from `block` or from an `if` in it.
fn each_direct_leave(block: &mut Block, label: LabelId, replace: &mut impl FnMut(Step, &mut Block)) {
    for mut step in std::mem::take(block) {
        match &mut step.kind {
            StepKind::Leave { label: left, .. } if *left == label => {
                replace(step, block);
                continue;
            }
            StepKind::If { cases, otherwise } => {
                let branches = cases.iter_mut().map(|case| &mut case.body).chain([otherwise]);
                branches.for_each(|branch| each_direct_leave(branch, label, replace));
            }
            _ => {}
        }
        block.push(step);
    }
}

/// If all that `step` does is to choose a value and leave `label` with it: that value, and from how many places.
fn value_left(step: &Step, label: LabelId) -> Option<(Expr, usize)> {
    let only = |block: &Block| if let [step] = &block[..] { value_left(step, label) } else { None };
    match &step.kind {
        StepKind::Leave { label: left, value, .. } if *left == label => Some((value.clone()?, 1)),
        StepKind::If { cases, otherwise } if cases.len() <= MOST_MOVED_STEPS => {
            cases.iter().rev().try_fold(only(otherwise)?, |(no, later), case| {
                let (yes, count) = only(&case.body).filter(|(yes, _)| yes.ty.is_scalar() && yes.ty == no.ty)?;
                Some((choose(case.condition.clone(), yes, no), count + later))
            })
        }
        _ => None,
    }
}

/// Removes the steps that leave `label` where `block`, which ends that scope, would run out anyway.
fn drop_final_leaves(block: &mut Block, label: LabelId) {
    let is_leave = |step: &Step| matches!(step.kind, StepKind::Leave { label: left, .. } if left == label);
    let is_early_leave = |step: &Step| match &step.kind {
        StepKind::If { cases, otherwise } => {
            otherwise.is_empty() && cases.iter().all(|case| case.body.last().is_some_and(is_leave))
        }
        _ => false,
    };
    if let Some(at) = block.iter().position(is_early_leave).filter(|at| block.len() - at <= MOST_MOVED_STEPS) {
        let rest = block.split_off(at + 1);
        if let StepKind::If { otherwise, .. } = &mut block[at].kind {
            *otherwise = rest;
        }
    }
    if block.last().is_some_and(is_leave) {
        block.pop();
    }
    if let Some(StepKind::If { cases, otherwise }) = block.last_mut().map(|last| &mut last.kind) {
        let branches = cases.iter_mut().map(|case| &mut case.body).chain([otherwise]);
        branches.for_each(|branch| drop_final_leaves(branch, label));
    }
}
