//! Gives locals the owning form of their type, and mends the steps that write and read them.

use std::collections::HashMap;

use super::loans::received;
use crate::ir::{self, Callee, Ending, Expr, ExprKind, Flow, LabelId, LocalId, Op, Program, StepKind, TorId, Type};
use crate::pipelines::operators::kept;

fn output(ending: &Ending, branch: Option<usize>) -> Option<&Type> {
    branch.map_or(ending.result.as_ref().map(|slot| &slot.ty), |branch| ending.branches.get(branch)?.ty())
}

/// Retypes `locals`, and those that take an output which has become owning.
pub(super) fn retype(program: &mut Program, tor: TorId, flow: &mut Flow, mut locals: HashMap<LocalId, Type>) {
    let own = program[tor].contract.clone();
    let mut endings: HashMap<LabelId, Ending> = HashMap::from([(flow.label, own.ending.clone())]);
    let mut takers: HashMap<(LabelId, Option<usize>), LocalId> = HashMap::new();
    ir::each_step(&flow.steps, &mut |step| match &step.kind {
        StepKind::Scope { label, then, .. } => {
            takers.extend(received(then).map(|(branch, local)| ((*label, branch), local)))
        }
        StepKind::Call(call) => {
            let ending = match call.callee {
                Callee::Tor(callee) | Callee::Stateful(callee, _) => {
                    let arms = call.pulses.iter().zip(&program[callee].contract.effects);
                    endings.extend(arms.filter_map(|(arm, effect)| Some((arm.as_ref()?.label, effect.resume.clone()))));
                    &program[callee].contract.ending
                }
                Callee::Fire(effect) => &own.effects[effect].resume,
                Callee::Source(_) => return,
            };
            for (branch, local) in received(&call.then) {
                locals.extend(
                    output(ending, branch).filter(|ty| owns_more(ty, &program[local].ty)).map(|ty| (local, ty.clone())),
                );
            }
        }
        _ => {}
    });
    locals.iter().for_each(|(&local, ty)| program[local].ty = ty.clone());
    ir::each_expr_mut(&mut flow.steps, &mut |expr| match expr.kind {
        ExprKind::Local(local) if locals.contains_key(&local) => {
            *expr = program.read(local, expr.span).converted(&expr.ty)
        }
        _ => read_through(expr),
    });
    ir::each_step_mut(&mut flow.steps, &mut |step| match &mut step.kind {
        StepKind::Let { local, value } => fit(value, &program[*local].ty),
        StepKind::Loop { vars: values, .. } | StepKind::Again { values, .. } => {
            values.iter_mut().for_each(|(var, value)| fit(value, &program[*var].ty));
        }
        StepKind::Set { place, value } => {
            *place = lender(place).unwrap_or(place).clone();
            fit(value, &place.ty);
        }
        StepKind::Leave { label, branch, value: Some(value) } => {
            let taken = takers.get(&(*label, *branch)).map(|local| &program[*local].ty);
            taken.or_else(|| output(endings.get(label)?, *branch)).into_iter().for_each(|ty| fit(value, ty));
        }
        _ => {}
    });
}

/// Lets every local and expression of type `old`, in `flow` and in the program, have the type `new`.
pub(super) fn replace_type(program: &mut Program, flow: &mut Flow, old: &Type, new: &Type) {
    let replace = |ty: &mut Type| {
        if ty == old {
            *ty = new.clone();
        }
    };
    program.locals.iter_mut().for_each(|local| replace(&mut local.ty));
    let others = program
        .tors
        .iter_mut()
        .filter_map(|tor| if let ir::Body::Flow(flow) = &mut tor.body { Some(flow) } else { None });
    others.chain([flow]).for_each(|flow| ir::each_expr_mut(&mut flow.steps, &mut |expr| replace(&mut expr.ty)));
}

/// Whether `ty` is the owning form of `other`, which borrows.
fn owns_more(ty: &Type, other: &Type) -> bool {
    other.borrows() && !ty.borrows() && ty.same(other)
}

/// The owning value that `expr` only lends.
fn lender(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Op(Op::Convert, operands) if owns_more(&operands[0].ty, &expr.ty) => Some(&operands[0]),
        _ => None,
    }
}

/// Takes a field or an element from the lender itself, so that a path stays a path.
fn read_through(expr: &mut Expr) {
    let Some(base) = expr.operands().first().and_then(lender).cloned() else { return };
    match &mut expr.kind {
        ExprKind::Op(Op::Field(field), _) => *expr = Expr { span: expr.span, ..base.field(*field) }.converted(&expr.ty),
        ExprKind::Op(Op::Index, operands) if base.ty.element().is_some_and(|element| element != expr.ty) => {
            *expr = Expr { span: expr.span, ..base.index(operands[1].clone()) }.converted(&expr.ty);
        }
        ExprKind::Op(Op::Index | Op::Len, operands) => operands[0] = base,
        _ => {}
    }
}

fn fit(value: &mut Expr, ty: &Type) {
    if owns_more(ty, &value.ty) {
        *value = owned(value.clone()).converted(ty);
    }
}

/// `value` in the owning form of its type. What is owned already is shared, not copied.
pub(super) fn owned(value: Expr) -> Expr {
    let ty = kept(&value.ty);
    match value.kind {
        _ if ty == value.ty => value,
        _ if lender(&value).is_some() => value.operands()[0].clone(),
        ExprKind::Op(Op::Slice, mut operands) if lender(&operands[0]).is_some() => {
            operands[0] = owned(operands[0].clone());
            Expr::op(Op::Slice, operands, ty, value.span)
        }
        ExprKind::Op(op @ (Op::Record(_) | Op::Array), operands) => {
            Expr::op(op, operands.into_iter().map(owned).collect(), ty, value.span)
        }
        _ => value.converted(&ty),
    }
}
