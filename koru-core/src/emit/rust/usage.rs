//! How a flow uses its locals.

use std::collections::{HashMap, HashSet};

pub use crate::check::lends;
use crate::ir::{Child, Expr, ExprKind, LocalId, Op, Program, Step, StepKind, each_expr, each_step};

#[derive(Default)]
pub struct Usage {
    pub written: HashSet<LocalId>,
    pub reads: HashMap<LocalId, usize>,
    /// A text or a slice points into them.
    pub lent: HashSet<LocalId>,
}

impl Usage {
    pub fn of(program: &Program, steps: &[Step]) -> Usage {
        let mut usage = Usage::default();
        each_written(program, steps, &mut |root| usage.written.extend(root.as_local()));
        each_step(steps, &mut |step| {
            if let StepKind::Again { values, .. } = &step.kind {
                usage.written.extend(values.iter().map(|(local, _)| *local));
            }
        });
        each_expr(steps, &mut |expr| match &expr.kind {
            ExprKind::Local(local) => *usage.reads.entry(*local).or_default() += 1,
            ExprKind::Op(Op::Convert | Op::Slice, operands) if lends(&operands[0].ty, &expr.ty) => {
                usage.lent.extend(operands[0].root().and_then(Expr::as_local));
            }
            _ => {}
        });
        usage
    }
}

/// Visits the local or global under each place that `steps` change, loop variables aside.
pub fn each_written(program: &Program, steps: &[Step], visit: &mut impl FnMut(&Expr)) {
    each_step(steps, &mut |step| {
        match &step.kind {
            StepKind::Set { place, .. } | StepKind::Collect { place, .. } => {
                place.root().into_iter().for_each(&mut *visit)
            }
            StepKind::Call(call) => {
                let is_place =
                    |param: usize| call.tor().is_some_and(|tor| program[tor].contract.params[param].in_place);
                call.args
                    .iter()
                    .filter(|arg| is_place(arg.param))
                    .filter_map(|arg| arg.value.root())
                    .for_each(&mut *visit);
            }
            _ => {}
        }
        step.children(&mut |child| {
            if let Child::Expr(expr) = child {
                expr.any(&mut |expr| {
                    if let ExprKind::Op(Op::Drain, operands) = &expr.kind {
                        operands[0].root().into_iter().for_each(&mut *visit);
                    }
                    false
                });
            }
        });
    });
}
