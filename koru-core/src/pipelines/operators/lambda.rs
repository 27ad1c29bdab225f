//! `x => e`, moved into the tor of its operator.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Operator, Writer};
use crate::ir::{Block, Expr, ExprKind, LocalId, Op, Step, StepKind, Then};

pub struct Lambda {
    pub item: LocalId,
    pub body: Expr,
    /// The locals that Rust code in `body` names, each with the parameter that holds its value.
    named: Vec<(LocalId, Expr)>,
}

impl Lambda {
    pub fn new(item: LocalId, body: Expr) -> Lambda {
        Lambda { item, body, named: Vec::new() }
    }

    /// Evaluates the body for `element` at the end of `out`. If `keeps`, the element is still needed afterwards.
    ///
    /// The names that Rust sees live in a scope of their own, so they cannot capture a name in the arm that is
    /// spliced in at the operator's fire. A Rust value moves in, and then out again.
    pub(super) fn apply(mut self, writer: &mut Writer<'_>, element: &Expr, keeps: bool, out: &mut Block) -> Expr {
        let (span, item) = (writer.span, self.item);
        if writer.program[item].named {
            self.named.push((item, element.clone()));
        } else {
            self.body.rewrite(&mut |expr| {
                if expr.as_local() == Some(item) {
                    expr.kind = element.kind.clone();
                }
            });
        }
        if self.named.is_empty() {
            return writer.program.keep("value", self.body, out);
        }
        let mut body: Block = self.named.iter().map(|(local, holder)| Step::bind(*local, holder.clone())).collect();
        let value = writer.program.keep("value", self.body, &mut body);
        for (local, holder) in
            self.named.into_iter().filter(|(local, holder)| holder.ty.has_host() && (keeps || *local != item))
        {
            body.push(Step::set(holder, writer.program.read(local, span)));
        }
        let (label, (result, read)) = (writer.program.label(), writer.local("value", value.ty.clone()));
        body.push(StepKind::Leave { label, branch: None, value: Some(value) }.at(span));
        out.push(StepKind::Scope { label, body, then: Then { result: Some(result), ..Then::default() } }.at(span));
        read
    }
}

impl Operator<'_> {
    /// Makes everything that `lambda` reads from its scope an input, so that it is taken as it is now.
    pub(super) fn capture(&mut self, mut lambda: Lambda) -> Lambda {
        let mut renamed: HashMap<LocalId, LocalId> = HashMap::from([(lambda.item, lambda.item)]);
        lambda.body.rewrite(&mut |expr| {
            let ExprKind::Host(code, _) = &mut expr.kind else { return };
            for outer in &mut Rc::make_mut(code).mentions {
                *outer = *renamed.entry(*outer).or_insert_with(|| {
                    let local = self.writer.program[*outer].clone();
                    let holder = self.input(&local.name.key, self.writer.program.read(*outer, expr.span));
                    let inner = self.writer.program.local(local.name, local.ty);
                    self.writer.program[inner].named = true;
                    lambda.named.push((inner, holder));
                    inner
                });
            }
        });
        self.capture_reads(&mut lambda.body, &renamed, &mut HashMap::new());
        lambda
    }

    fn capture_reads(
        &mut self,
        expr: &mut Expr,
        renamed: &HashMap<LocalId, LocalId>,
        inputs: &mut HashMap<LocalId, ExprKind>,
    ) {
        match expr.kind {
            ExprKind::Local(local) if renamed.contains_key(&local) => expr.kind = ExprKind::Local(renamed[&local]),
            ExprKind::Local(local) => {
                expr.kind = inputs.entry(local).or_insert_with(|| self.input("seen", expr.clone()).kind).clone();
            }
            ExprKind::Present(_) => expr.kind = self.input("present", expr.clone()).kind,
            // One field of a cell is taken without copying the arrays beside it.
            ExprKind::Op(Op::Field(_), _) if field_root(expr).is_some_and(|root| !renamed.contains_key(&root)) => {
                expr.kind = self.input("seen", expr.clone()).kind;
            }
            _ => expr.operands_mut().iter_mut().for_each(|operand| self.capture_reads(operand, renamed, inputs)),
        }
    }
}

/// The local under a path of fields, if it holds no Rust value, which the path would move out of it.
fn field_root(expr: &Expr) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Op(Op::Field(_), operands) => field_root(&operands[0]),
        _ => expr.as_local().filter(|_| !expr.ty.has_host()),
    }
}
