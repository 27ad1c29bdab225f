//! The operators that run a source. Their steps stand in the flow where they are written.

use super::buffered::{keeping, kept};
use super::{Lambda, Writer, compare, is_some, item_of, not, null};
use crate::ir::{Block, Comparison, Expr, LabelId, Op, Step, StepKind, Type, Value};
use crate::pipelines::rust;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    First,
    Last,
    Min,
    Max,
}

impl Writer<'_> {
    pub fn sum(&mut self, from: &Expr, out: &mut Block) -> Expr {
        let (item, span) = (item_of(&from.ty), self.span);
        let zero = match item {
            Type::Int(_) => Expr::int(0, item.clone(), span),
            Type::Float(_) => Expr::constant(Value::Float(0.0), item.clone(), span),
            _ => rust::zero(span),
        };
        let total = self.program.keep("total", zero, out);
        out.push(self.run(from, |_, element| {
            let sum = if item.is_number() {
                total.clone().binary(Op::Add, element)
            } else {
                rust::add(element, total.clone())
            };
            vec![Step::set(total.clone(), sum)]
        }));
        total
    }

    pub fn length(&mut self, from: &Expr, out: &mut Block) -> Expr {
        let count = self.program.keep("count", self.count(0), out);
        out.push(self.run(from, |writer, _| vec![writer.increment(&count)]));
        count
    }

    /// `any` if `wanted` is true, and else `all`: whether, or whether not, `test` gives `wanted` for some element.
    pub fn quantify(&mut self, from: &Expr, test: Lambda, wanted: bool, out: &mut Block) -> Expr {
        let (label, span) = (self.program.label(), self.span);
        let answer = |value| StepKind::Leave { label, branch: None, value: Some(Expr::bool(value, span)) }.at(span);
        let run = self.apply(from, test, |_, _, passes, out| {
            out.push(Step::branch(if wanted { passes } else { not(passes) }, vec![answer(wanted)], Block::new()));
        });
        let (result, read) = self.local("answer", Type::Bool);
        let then = crate::ir::Then { result: Some(result), ..Default::default() };
        out.push(StepKind::Scope { label, body: vec![run, answer(!wanted)], then }.at(span));
        read
    }

    /// Steps that leave `label` in branch 0 with the element, of its [`kept`] type, or in branch 1 without one.
    pub fn search(&mut self, from: &Expr, search: Search, label: LabelId) -> Block {
        let (item, span) = (kept(&item_of(&from.ty)), self.span);
        let found = |element| StepKind::Leave { label, branch: Some(0), value: Some(element) }.at(span);
        let mut steps = Block::new();
        match search {
            Search::First => steps.push(self.run(from, |_, element| vec![found(keeping(element))])),
            Search::Min | Search::Max if matches!(item, Type::Int(_)) => {
                let (best, is_found) = self.extreme_integer(from, search, &mut steps);
                steps.push(Step::branch(is_found, vec![found(best)], Block::new()));
            }
            _ => {
                let optional = Type::Optional(item.clone().into());
                let best = self.program.keep("best", null(&optional, span), &mut steps);
                steps.push(self.run(from, |_, element| vec![consider(&best, keeping(element), search)]));
                steps.push(Step::branch(is_some(&best), vec![found(best.unary(Op::Unwrap, item))], Block::new()));
            }
        }
        steps.push(StepKind::Leave { label, branch: Some(1), value: None }.at(span));
        steps
    }

    /// A plain fold from the far end of the type, which vectorizes. Gives the extreme, and whether there is one.
    fn extreme_integer(&mut self, from: &Expr, search: Search, out: &mut Block) -> (Expr, Expr) {
        let (item, span) = (item_of(&from.ty), self.span);
        let (op, start) = match (&item, search) {
            (Type::Int(int), Search::Min) => (Op::Min, int.max() as i128),
            (Type::Int(int), _) => (Op::Max, int.min()),
            _ => (Op::Max, 0),
        };
        let best = self.program.keep("best", Expr::int(start, item, span), out);
        let is_found = self.program.keep("found", Expr::bool(false, span), out);
        out.push(self.run(from, |_, element| {
            vec![
                Step::set(best.clone(), best.clone().binary(op, element)),
                Step::set(is_found.clone(), Expr::bool(true, span)),
            ]
        }));
        (best, is_found)
    }
}

/// Makes `element` the best so far if `search` prefers it. Of equal ones the first stays.
fn consider(best: &Expr, element: Expr, search: Search) -> Step {
    let replace = Step::set(best.clone(), element.clone().unary(Op::Convert, best.ty.clone()));
    if search == Search::Last {
        return replace;
    }
    let held = best.clone().unary(Op::Unwrap, element.ty.clone());
    let is_better = match search {
        _ if element.ty.has_host() => rust::is_better(&element, best, search == Search::Max),
        Search::Min => not(is_some(best)).binary(Op::Or, precedes(&element, &held)),
        _ => not(is_some(best)).binary(Op::Or, precedes(&held, &element)),
    };
    Step::branch(is_better, vec![replace], Block::new())
}

/// Whether `a` is ordered before `b`.
fn precedes(a: &Expr, b: &Expr) -> Expr {
    match a.ty {
        Type::Bool => not(a.clone()).binary(Op::And, b.clone()),
        Type::Float(_) => a.clone().binary(Op::Precedes, b.clone()),
        _ => compare(a, Comparison::Lt, b.clone()),
    }
}
