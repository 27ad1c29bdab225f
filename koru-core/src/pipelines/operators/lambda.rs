//! `x => e`, moved into the tor of its operator.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Operator, Writer};
use crate::ir::{Block, Expr, ExprKind, LocalId, Op, PulseArm, Step};

pub struct Lambda {
    pub item: LocalId,
    pub body: Expr,
}

impl Writer<'_> {
    /// Runs `source`. `arm` writes the steps for each element, given that and what `lambda` makes of it.
    pub(super) fn apply(
        &mut self,
        source: &Expr,
        lambda: Lambda,
        arm: impl FnOnce(&mut Self, Expr, Expr, &mut Block),
    ) -> Step {
        let (element, mut body) = (self.program.read(lambda.item, self.span), Block::new());
        arm(self, element, lambda.body, &mut body);
        let arm = PulseArm { label: self.program.label(), payload: Some(lambda.item), body };
        self.run_arm(source, arm)
    }
}

impl Operator<'_> {
    /// Makes everything that `lambda` reads from its scope an input, so that it is taken as it is now.
    pub(super) fn capture(&mut self, mut lambda: Lambda) -> Lambda {
        let mut inputs = HashMap::from([(lambda.item, lambda.item)]);
        self.capture_reads(&mut lambda.body, &mut inputs);
        lambda
    }

    fn capture_reads(&mut self, expr: &mut Expr, inputs: &mut HashMap<LocalId, LocalId>) {
        // One field of a cell is taken without copying the arrays beside it.
        let is_outer_field = field_root(expr).is_some_and(|root| self.writer.program[root].cell);
        match &mut expr.kind {
            ExprKind::Local(local) => self.capture_local(local, inputs),
            ExprKind::Present(_) => expr.kind = self.input("present", expr.clone()).kind,
            ExprKind::Op(Op::Field(_), _) if is_outer_field => expr.kind = self.input("seen", expr.clone()).kind,
            ExprKind::Host(code, operands) => {
                Rc::make_mut(code).mentions.iter_mut().for_each(|local| self.capture_local(local, inputs));
                operands.iter_mut().for_each(|operand| self.capture_reads(operand, inputs));
            }
            _ => expr.operands_mut().iter_mut().for_each(|operand| self.capture_reads(operand, inputs)),
        }
    }

    fn capture_local(&mut self, local: &mut LocalId, inputs: &mut HashMap<LocalId, LocalId>) {
        *local = *inputs.entry(*local).or_insert_with(|| {
            let param = self.writer.program.local_like(*local);
            self.params.push(param);
            self.args.push(self.writer.program.read(*local, self.writer.span));
            param
        });
    }
}

/// The local under a path of fields that leads to no Rust value, which would be moved out of it.
fn field_root(expr: &Expr) -> Option<LocalId> {
    let path = std::iter::successors(Some(expr), |expr| {
        matches!(expr.kind, ExprKind::Op(Op::Field(_), _)).then(|| &expr.operands()[0])
    });
    path.last()?.as_local().filter(|_| !expr.ty.has_host())
}
