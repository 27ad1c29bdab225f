//! How a flow uses its locals.

use std::collections::{HashMap, HashSet};

pub use crate::check::lends;
use crate::ir::{Expr, ExprKind, LocalId, Op, Program, Step, StepKind, each_expr, each_step, each_written};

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
