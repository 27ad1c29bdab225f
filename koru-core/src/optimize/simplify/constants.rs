//! Propagates constants and copies, and decides the branches that they settle.

use std::collections::BTreeMap;

use crate::ir::{
    Block, Case, Comparison, Expr, ExprKind, LabelId, LocalId, Op, Program, Step, StepKind, Type, Value, apply,
    each_step, holds_rust,
};
use crate::optimize::exprs::{as_op, bool_constant, borrows_temporary, is_atom, is_plain, mirrored, same, take};
use crate::optimize::usage::{Usage, is_unseen, may_outlast};

pub fn propagate(program: &mut Program, steps: &mut Block, usage: &Usage) {
    Propagation { program, usage, known: BTreeMap::new() }.block(steps);
}

struct Propagation<'a> {
    program: &'a mut Program,
    usage: &'a Usage,
    known: BTreeMap<LocalId, ExprKind>,
}

impl Propagation<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut rest = std::mem::take(block).into_iter();
        while let Some(mut step) = rest.next() {
            step.each_root_mut(|root| root.rewrite(&mut |expr| self.expr(expr)));
            step.each_block_mut(|inner| self.block(inner));
            match &mut step.kind {
                StepKind::Let { local, value }
                    if self.is_alias(*local, value) || self.is_last_copy(*local, value, block, rest.as_slice()) =>
                {
                    self.known.insert(*local, take(value).kind);
                    continue;
                }
                StepKind::If { cases, otherwise } => {
                    decide(cases, otherwise);
                    if cases.is_empty() && may_outlast(self.program, otherwise) {
                        block.append(otherwise);
                        continue;
                    }
                    if cases.is_empty() {
                        step = Step::scope(self.program.label(), std::mem::take(otherwise), step.span);
                    } else if let Some(extreme) = running_extreme(cases, otherwise) {
                        step = extreme;
                    }
                }
                StepKind::Again { values, .. } => {
                    values.retain(|(var, value)| value.as_local() != Some(*var) || !is_plain(&value.ty));
                }
                StepKind::Loop { label, vars, body } => self.fix_variables(*label, vars, body, block),
                _ => {}
            }
            block.push(step);
        }
    }

    fn expr(&self, expr: &mut Expr) {
        match expr.as_local().and_then(|local| self.known.get(&local)) {
            Some(known) => expr.kind = known.clone(),
            None => fold(expr),
        }
    }

    fn is_alias(&self, local: LocalId, value: &Expr) -> bool {
        is_atom(value)
            && value.ty == self.program[local].ty
            && self.usage.is_free(self.program, local)
            && !self.usage.is_changed(local)
            && self.usage.is_stable(value)
            && value.as_local().is_none_or(|source| !self.program[source].named)
    }

    /// Whether `local` copies an array that one of the steps `before` declares, and that none `after` changes. The
    /// arrays of a finished `capture` are such.
    fn is_last_copy(&self, local: LocalId, value: &Expr, before: &[Step], after: &[Step]) -> bool {
        let Some(source) = value.as_local().filter(|_| matches!(value.ty, Type::Array(..))) else { return false };
        value.ty == self.program[local].ty
            && [local, source].iter().all(|&local| self.usage.is_free(self.program, local))
            && !self.usage.is_changed(local)
            && before.iter().any(|step| matches!(step.kind, StepKind::Let { local, .. } if local == source))
            && !Usage::of(self.program, after).is_changed(source)
    }

    /// Declares the variables that no jump changes before their loop.
    fn fix_variables(&mut self, label: LabelId, vars: &mut Vec<(LocalId, Expr)>, body: &Block, before: &mut Block) {
        let mut changed = Vec::new();
        each_step(body, &mut |step| match &step.kind {
            StepKind::Again { label: target, values } if *target == label => {
                changed.extend(values.iter().map(|(var, _)| *var));
            }
            _ => {}
        });
        let is_movable = |(var, value): &(LocalId, Expr)| is_unseen(self.program, *var) && !borrows_temporary(value);
        if vars.iter().all(|(var, _)| changed.contains(var)) || !vars.iter().all(is_movable) {
            return;
        }
        for (var, value) in std::mem::take(vars) {
            if !changed.contains(&var) {
                before.push(Step::bind(var, value));
            } else if matches!(value.kind, ExprKind::Const(_)) {
                vars.push((var, value));
            } else {
                vars.push((var, self.program.keep("first", value, before)));
            }
        }
    }
}

/// Works out one operation whose operands are folded already. One that faults is left to fault at run time.
fn fold(expr: &mut Expr) {
    let ExprKind::Op(op, operands) = &mut expr.kind else { return };
    let Some(first) = operands.first() else { return };
    let chosen = match (&*op, bool_constant(first)) {
        (Op::If, Some(condition)) => Some(if condition { 1 } else { 2 }),
        (Op::And, Some(first)) => Some(usize::from(first)),
        (Op::Or, Some(first)) => Some(usize::from(!first)),
        _ => None,
    };
    if let Some(chosen) = chosen {
        // Rust code stays even where it cannot run: rustc must still check it, and count its names as used.
        if operands[chosen].ty == expr.ty && !operands.iter().any(|operand| operand.has_host() || operand.ty.has_host())
        {
            *expr = operands.swap_remove(chosen);
        }
    } else if let Some(extreme) = matches!(op, Op::If).then(|| extreme(first, &operands[1], &operands[2])).flatten() {
        *op = extreme;
        operands.remove(0);
    } else if let Some(value) = constant_result(op, operands, &expr.ty) {
        expr.kind = ExprKind::Const(value);
    }
}

fn constant_result(op: &Op, operands: &[Expr], ty: &Type) -> Option<Value> {
    // The target's library may round these otherwise than the compiler's.
    if !matches!(operands[0].kind, ExprKind::Const(_)) || !ty.is_scalar() || matches!(op, Op::Math(_)) {
        return None;
    }
    let value = |operand: &Expr| if let ExprKind::Const(value) = &operand.kind { Some(value.clone()) } else { None };
    let values: Vec<Value> = operands.iter().map(value).collect::<Option<_>>()?;
    apply(op, operands, &values, ty).ok().filter(|value| !matches!(value, Value::Float(real) if !real.is_finite()))
}

/// Drops the cases that constant conditions rule out, and joins `else if` into one step.
fn decide(cases: &mut Vec<Case>, otherwise: &mut Block) {
    cases.retain(|case| bool_constant(&case.condition) != Some(false) || holds_rust(&case.body));
    if let Some(taken) = cases.iter().position(|case| bool_constant(&case.condition) == Some(true))
        && !holds_rust(otherwise)
        && cases[taken + 1..].iter().all(|case| !case.condition.has_host() && !holds_rust(&case.body))
    {
        *otherwise = std::mem::take(&mut cases[taken].body);
        cases.truncate(taken);
    }
    if let [Step { kind: StepKind::If { cases: more, otherwise: last }, .. }] = &mut otherwise[..] {
        cases.append(more);
        *otherwise = std::mem::take(last);
    }
}

/// `if x > best { best = x }` as `best = max(x, best)`.
fn running_extreme(cases: &[Case], otherwise: &Block) -> Option<Step> {
    let ([case], []) = (cases, &otherwise[..]) else { return None };
    let [Step { kind: StepKind::Set { place, value }, .. }] = &case.body[..] else { return None };
    place.as_local()?;
    let op = extreme(&case.condition, value, place)?;
    Some(Step::set(place.clone(), value.clone().binary(op, place.clone())))
}

/// `Min` or `Max`, if that is what `if (condition) yes else no` computes. Floats differ from those at NaN.
fn extreme(condition: &Expr, yes: &Expr, no: &Expr) -> Option<Op> {
    let (&Op::Compare(comparison), [left, right]) = as_op(condition)? else { return None };
    if !matches!(yes.ty, Type::Int(_)) || yes.ty != no.ty || !(is_atom(yes) || is_atom(no)) {
        return None;
    }
    let comparison = match (same(left, yes) && same(right, no), same(left, no) && same(right, yes)) {
        (true, _) => comparison,
        (_, true) => mirrored(comparison),
        _ => return None,
    };
    match comparison {
        Comparison::Lt | Comparison::Le => Some(Op::Min),
        Comparison::Gt | Comparison::Ge => Some(Op::Max),
        Comparison::Eq | Comparison::Ne => None,
    }
}
