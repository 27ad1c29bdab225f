//! Gives each field of a record a local of its own.
//!
//! ```text
//! let c = { sum: 0, n: 0 }; c.sum = c.sum + x; f(c)      let sum = 0; let n = 0; sum = sum + x; f({ sum, n })
//! ```

use std::collections::BTreeMap;

use crate::ir::{Block, Expr, ExprKind, LocalId, Op, Program, Step, StepKind, Type, Value};
use crate::optimize::exprs::{borrows_temporary, is_atom, take};
use crate::optimize::usage::Usage;

/// Every use of the whole record writes all its fields out.
const MOST_FIELDS: usize = 16;

/// Tells whether there was one to split.
pub fn split_records(program: &mut Program, steps: &mut Block, usage: &Usage) -> bool {
    let mut splitter = Splitter { program, usage, rebuilt: BTreeMap::new() };
    splitter.block(steps);
    !splitter.rebuilt.is_empty()
}

struct Splitter<'a> {
    program: &'a mut Program,
    usage: &'a Usage,
    /// Each split local, as a record of the new ones in declared order.
    rebuilt: BTreeMap<LocalId, Expr>,
}

impl Splitter<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut step in std::mem::take(block) {
            if !self.rebuilt.is_empty() {
                step.each_root_mut(|root| root.rewrite(&mut |expr| self.expr(expr)));
            }
            step.each_block_mut(|inner| self.block(inner));
            match &mut step.kind {
                StepKind::Let { local, value } if self.may_split(*local, value) => {
                    self.split(*local, take(value), block)
                }
                _ => block.push(step),
            }
        }
    }

    fn expr(&self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Local(local) => {
                if let Some(rebuilt) = self.rebuilt.get(local) {
                    expr.kind = rebuilt.kind.clone();
                }
            }
            ExprKind::Op(Op::Field(field), operands) => {
                if let ExprKind::Op(Op::Record(places), values) = &mut operands[0].kind
                    && values.iter().all(is_atom)
                    && let Some(at) = places.iter().position(|place| place == field)
                {
                    expr.kind = values.swap_remove(at).kind;
                }
            }
            _ => {}
        }
    }

    /// A record that owns text stays whole, since a view of it must not borrow from a rebuilt temporary.
    fn may_split(&self, local: LocalId, value: &Expr) -> bool {
        let Type::Record(record) = &self.program[local].ty else { return false };
        record.fields.len() <= MOST_FIELDS
            && value.ty == self.program[local].ty
            && matches!(value.kind, ExprKind::Op(Op::Record(_), _) | ExprKind::Const(_))
            && !value.ty.is_counted()
            && !borrows_temporary(value)
            && self.usage.is_free(self.program, local)
            && !self.usage.get(local).replaced
    }

    fn split(&mut self, local: LocalId, value: Expr, block: &mut Block) {
        let (Type::Record(record), span) = (&value.ty, value.span) else { return };
        let fields: Vec<LocalId> =
            record.fields.iter().map(|field| self.program.local(field.name.clone(), field.ty.clone())).collect();
        match value.kind {
            ExprKind::Op(Op::Record(places), values) => {
                block.extend(places.into_iter().zip(values).map(|(place, value)| Step::bind(fields[place], value)));
            }
            ExprKind::Const(Value::List(values)) => {
                block.extend(fields.iter().zip(values.iter()).map(|(&field, value)| {
                    Step::bind(field, Expr::constant(value.clone(), self.program[field].ty.clone(), span))
                }))
            }
            _ => {}
        }
        let reads = fields.iter().map(|&field| self.program.read(field, span)).collect();
        self.rebuilt.insert(local, Expr::op(Op::Record((0..fields.len()).collect()), reads, value.ty, span));
    }
}
