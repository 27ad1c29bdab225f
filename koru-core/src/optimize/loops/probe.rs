//! Writes the test that a scan runs ahead of the program: would this round take a loud branch?
//!
//! The probe runs past the hit, so it has no branch, changes nothing and cannot fault: its arithmetic wraps and its
//! indices are settled. Where the program would have faulted, its answer does not matter: either way the program's own
//! steps run next, and fault.

use std::collections::BTreeMap;

use super::proof::may_fault;
use super::vector::slow_operation;
use crate::ir::{Block, Expr, ExprKind, LocalId, Op, Program, Step, StepKind};
use crate::optimize::exprs::{Build, choose, int_type, is_atom, is_total_itself, wrapping};
use crate::optimize::usage::Round;

type Value = Result<Expr, &'static str>;

/// `quiet` is a body whose loud branches only set `loud`. `indices` are those that cannot fail.
pub fn probe(
    program: &mut Program,
    quiet: &[Step],
    round: &Round,
    loud: LocalId,
    indices: &[Expr],
) -> Result<Block, &'static str> {
    let mut prober = Prober { program, round, loud, indices, values: BTreeMap::new(), steps: Block::new() };
    prober.block(quiet, None)?;
    Ok(prober.steps)
}

struct Prober<'a> {
    program: &'a mut Program,
    round: &'a Round,
    loud: LocalId,
    indices: &'a [Expr],
    /// What each local of the round holds by now, or why the probe cannot know.
    values: BTreeMap<LocalId, Value>,
    steps: Block,
}

impl Prober<'_> {
    /// `path` is the condition under which `block` runs, if it does not always.
    fn block(&mut self, block: &[Step], path: Option<&Value>) -> Result<(), &'static str> {
        for step in block {
            match &step.kind {
                StepKind::Let { local, value } => self.bind(*local, self.value(value)),
                StepKind::Set { place, .. } if place.as_local() == Some(self.loud) => {
                    let taken = path.cloned().ok_or("every round ends it")??;
                    self.steps.push(Step::set(place.clone(), place.with(Op::BitOr, &taken)));
                }
                StepKind::Set { place, value } => self.set(place, value, path),
                StepKind::If { cases, otherwise } => {
                    let mut rest = path.cloned();
                    for case in cases {
                        let condition = self.value(&case.condition).map(|condition| self.named(condition));
                        let taken = self.both(rest.as_ref(), condition.clone());
                        rest = Some(self.both(rest.as_ref(), condition.map(|condition| condition.negated())));
                        self.block(&case.body, Some(&taken))?;
                    }
                    self.block(otherwise, rest.as_ref())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn set(&mut self, place: &Expr, value: &Expr, path: Option<&Value>) {
        let Some(local) = place.root().and_then(Expr::as_local) else { return };
        let value = match (place.as_local(), path) {
            (None, _) => Err("its test reads what it writes"),
            (_, None) => self.value(value),
            (_, Some(path)) => path.clone().and_then(|path| Ok(choose(path, self.value(value)?, self.value(place)?))),
        };
        self.bind(local, value);
    }

    fn both(&mut self, path: Option<&Value>, condition: Value) -> Value {
        match path {
            Some(path) => Ok(self.named(path.clone()?.with(Op::BitAnd, &condition?))),
            None => condition,
        }
    }

    fn bind(&mut self, local: LocalId, value: Value) {
        let value = value.map(|value| self.named(value));
        self.values.insert(local, value);
    }

    fn named(&mut self, value: Expr) -> Expr {
        if is_atom(&value) { value } else { self.program.keep("probed", value, &mut self.steps) }
    }

    fn value(&self, expr: &Expr) -> Value {
        let (op, operands) = match &expr.kind {
            ExprKind::Op(op, operands) => (op, operands),
            ExprKind::Local(local) if self.values.contains_key(local) => return self.values[local].clone(),
            ExprKind::Host(..) => return Err("its test holds Rust, which must not run past the hit"),
            _ if self.round.usage.is_stable(expr) => return Ok(expr.clone()),
            _ => return Err("its test depends on earlier rounds"),
        };
        slow_operation(expr).map_or(Ok(()), Err)?;
        let mut operands = operands.iter().map(|operand| self.value(operand)).collect::<Result<Vec<_>, _>>()?;
        let op = match (op, int_type(expr)) {
            (Op::And, _) => Op::BitAnd,
            (Op::Or, _) => Op::BitOr,
            (Op::Neg, Some(_)) => return Ok(expr.number(0).minus(&operands[0])),
            (Op::Shl | Op::Shr, Some(int))
                if !is_total_itself(expr) && !int.size && int_type(&operands[1]).is_some() =>
            {
                operands[1] = operands[1].with(Op::BitAnd, &operands[1].number(i128::from(int.bits) - 1));
                return Ok(Expr::op(op.clone(), operands, expr.ty.clone(), expr.span));
            }
            (Op::Index, _) if !may_fault(expr, self.indices) => {
                return Ok(Expr::op(Op::Index, operands, expr.ty.clone(), expr.span));
            }
            (_, Some(_)) if operands.iter().all(|operand| int_type(operand).is_some()) => {
                wrapping(op).unwrap_or(op.clone())
            }
            _ => op.clone(),
        };
        let probed = Expr::op(op, operands, expr.ty.clone(), expr.span);
        if is_total_itself(&probed) { Ok(probed) } else { Err("its test could fault past the hit") }
    }
}
