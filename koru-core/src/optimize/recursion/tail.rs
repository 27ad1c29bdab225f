//! Turns a self call whose outcome is returned at once into a jump.
//!
//! ```text
//! gcd = if(b == 0) | then -> a | else -> gcd(a: b, b: a % b)
//! loop (a, b) { if b == 0 { leave a } else { again(a: b, b: a % b) } }
//! ```

use std::rc::Rc;

use super::rust_borrows::RustBorrows;
use crate::ir::{
    Block, Call, Callee, Contract, Expr, ExprKind, Flow, LabelId, LocalId, Op, Program, Step, StepKind, Then, TorId,
    each_expr_mut, each_step_mut, replace_steps,
};
use crate::optimize::Notes;
use crate::optimize::exprs::{Build, as_op};

/// Tells whether there were any.
pub fn loop_tail_calls(program: &mut Program, tor: TorId, flow: &mut Flow, notes: &mut Notes) -> bool {
    let contract = program[tor].contract.clone();
    let (label, borrows) = (program.label(), RustBorrows::of(program, flow));
    let mut finder = Finder {
        tor,
        contract,
        params: flow.params.clone(),
        borrows,
        label,
        returning: vec![flow.label],
        notes,
        found: false,
    };
    finder.block(&mut flow.steps, true);
    if !finder.found {
        return false;
    }
    notes.add("its tail calls are a loop".into());
    let mut vars = Vec::new();
    for (param, declared) in flow.params.iter_mut().zip(&program[tor].contract.clone().params) {
        if !declared.in_place {
            // The body goes on naming the old local, which becomes the loop's variable.
            program.locals.push(program[*param].clone());
            let first = LocalId(program.locals.len() as u32 - 1);
            vars.push((std::mem::replace(param, first), program.read(first, flow.span)));
        }
    }
    if !program[tor].contract.effects.is_empty() {
        vars.push((disarm_later_rounds(program, flow, label), Expr::bool(true, flow.span)));
    }
    flow.steps = vec![StepKind::Loop { label, vars, body: std::mem::take(&mut flow.steps) }.at(flow.span)];
    true
}

/// The calls that became jumps armed nothing, so effects are present only in the first round. Gives the variable that
/// tells which round it is.
fn disarm_later_rounds(program: &mut Program, flow: &mut Flow, label: LabelId) -> LocalId {
    let armed = program.temporary("armed", crate::ir::Type::Bool, flow.span);
    each_expr_mut(&mut flow.steps, &mut |expr| {
        if matches!(expr.kind, ExprKind::Present(_)) {
            *expr = program.read(armed, expr.span).and(expr);
        }
    });
    each_step_mut(&mut flow.steps, &mut |step| match &mut step.kind {
        StepKind::Again { label: target, values } if *target == label => {
            values.push((armed, Expr::bool(false, step.span)))
        }
        _ => {}
    });
    // One that resumes is fired only under its presence test.
    let is_plain_fire = |call: &Call| call.is_fire() && call.then.result.is_none() && call.then.arms.is_empty();
    replace_steps(&mut flow.steps, &mut |step, out| match &step.kind {
        StepKind::Call(call) if is_plain_fire(call) => {
            out.push(Step::branch(program.read(armed, step.span), vec![step], Block::new()))
        }
        _ => out.push(step),
    });
    armed
}

struct Finder<'a> {
    tor: TorId,
    contract: Rc<Contract>,
    params: Vec<LocalId>,
    borrows: RustBorrows,
    label: LabelId,
    /// The tor's label, and those of the scopes around here whose outcome it returns unchanged.
    returning: Vec<LabelId>,
    notes: &'a mut Notes,
    found: bool,
}

impl Finder<'_> {
    /// `ends_tor` says that nothing follows if `block` runs out.
    fn block(&mut self, block: &mut Block, ends_tor: bool) {
        for at in 0..block.len() {
            let (before, rest) = block.split_at_mut(at + 1);
            let step = &mut before[at];
            if let StepKind::Call(call) = &mut step.kind
                && self.is_self_call(call)
                && self.returns_at_once(&call.then, rest, ends_tor)
                && self.may_jump(call)
            {
                let changed =
                    std::mem::take(&mut call.args).into_iter().filter(|arg| !self.contract.params[arg.param].in_place);
                let values = changed.map(|arg| (self.params[arg.param], arg.value)).collect();
                step.kind = StepKind::Again { label: self.label, values };
                self.found = true;
                return block.truncate(at + 1);
            }
            self.inside(step, rest, ends_tor);
        }
    }

    fn inside(&mut self, step: &mut Step, rest: &[Step], ends_tor: bool) {
        let is_last = self.nothing_follows(rest, ends_tor);
        match &mut step.kind {
            StepKind::If { cases, otherwise } => {
                cases
                    .iter_mut()
                    .map(|case| &mut case.body)
                    .chain([otherwise])
                    .for_each(|body| self.block(body, is_last));
            }
            StepKind::Match { arms, .. } => arms.iter_mut().for_each(|arm| self.block(&mut arm.body, is_last)),
            StepKind::Loop { body, .. } => self.block(body, is_last),
            StepKind::For(each) => self.block(&mut each.body, false),
            StepKind::Call(call) => call.then.arms.iter_mut().for_each(|arm| self.block(&mut arm.body, is_last)),
            StepKind::Scope { label, body, then } => {
                let outer = self.returning.len();
                if self.returns_at_once(then, rest, ends_tor) {
                    self.returning.push(*label);
                }
                self.block(body, is_last);
                self.returning.truncate(outer);
                then.arms.iter_mut().for_each(|arm| self.block(&mut arm.body, is_last));
            }
            _ => {}
        }
    }

    fn is_self_call(&self, call: &Call) -> bool {
        matches!(call.callee, Callee::Tor(tor) if tor == self.tor) && call.pulses.iter().all(Option::is_none)
    }

    fn may_jump(&mut self, call: &Call) -> bool {
        let may = call.args.iter().all(|arg| {
            let param = &self.contract.params[arg.param];
            let is_passed_on = arg.value.as_local() == Some(self.params[arg.param]);
            is_passed_on || !param.in_place && self.borrows.outlives_round(&arg.value, &param.slot.ty)
        });
        if !may {
            self.notes.add("a tail call stays a call: an argument may borrow from a Rust value of this call".into());
        }
        may
    }

    fn nothing_follows(&self, rest: &[Step], ends_tor: bool) -> bool {
        rest.first().map_or(ends_tor, |next| self.returns(next, None, None))
    }

    fn returns_at_once(&self, then: &Then, rest: &[Step], ends_tor: bool) -> bool {
        if let Some(result) = then.result {
            return rest.first().is_some_and(|next| self.returns(next, None, Some(result)));
        }
        let passes_on = |(branch, arm): (usize, &crate::ir::Arm)| matches!(&arm.body[..], [only] if self.returns(only, Some(branch), arm.payload));
        let can_run_out = then.arms.is_empty() || then.may_skip;
        then.arms.iter().enumerate().all(passes_on) && (!can_run_out || self.nothing_follows(rest, ends_tor))
    }

    /// Whether `step` ends the tor in just this way.
    fn returns(&self, step: &Step, in_branch: Option<usize>, local: Option<LocalId>) -> bool {
        match &step.kind {
            StepKind::Leave { label, branch, value } if self.returning.contains(label) && *branch == in_branch => {
                match (value, local) {
                    (Some(value), Some(local)) => is_copy_of(value, local),
                    (value, local) => value.is_none() && local.is_none(),
                }
            }
            _ => false,
        }
    }
}

/// Whether `value` is `local`, or the same record put together again.
fn is_copy_of(value: &Expr, local: LocalId) -> bool {
    let is_field = |(place, part): (&usize, &Expr)| matches!(as_op(part), Some((Op::Field(field), [whole])) if field == place && whole.as_local() == Some(local) && whole.ty == value.ty);
    match as_op(value) {
        Some((Op::Record(places), parts)) => places.iter().zip(parts).all(is_field),
        _ => value.as_local() == Some(local),
    }
}
