//! The operators of `std/seq`, each defined once, as the IR of a tor with one effect.
//!
//! Every written operator gets a tor of its own, whose parameters are its inputs and what its lambda reads:
//!
//! ```text
//! where(from: s, x => x % step == 0)       source where(from: s, step)
//!
//!                                          tor where { from: source<i64>, step: i64 } ! item i64
//!                                          where = for(from) ! each x when x % step == 0 |> item(x)
//! ```

mod buffered;
mod lambda;
mod lazy;
mod runs;

use std::rc::Rc;

pub use buffered::kept;
pub use lambda::Lambda;
pub use runs::Search;

use crate::ir::{
    Block, Body, Branch, Call, Callee, Comparison, Contract, Effect, Expr, Field, Flow, LabelId, LocalId, ModuleId,
    Need, Op, Param, Program, PulseArm, Step, TorId, Type,
};
use crate::name::Name;
use crate::source::Span;

/// The name of the module that holds the tor of every source.
pub const MODULE: &str = "std/seq";

/// Writes steps that all stand for one place in the user's text.
pub struct Writer<'p> {
    pub program: &'p mut Program,
    pub span: Span,
}

/// The tor of one source, while it is being written.
pub struct Operator<'p> {
    writer: Writer<'p>,
    name: Name,
    module: ModuleId,
    label: LabelId,
    params: Vec<LocalId>,
    args: Vec<Expr>,
}

/// What a value of the source type `ty` gives.
pub fn item_of(ty: &Type) -> Type {
    if let Type::Source(item) = ty { (**item).clone() } else { Type::Error }
}

impl Writer<'_> {
    pub fn count(&self, value: usize) -> Expr {
        Expr::int(value as i128, Type::USIZE, self.span)
    }

    /// A new local, and an expression that reads it.
    pub fn local(&mut self, hint: &str, ty: Type) -> (LocalId, Expr) {
        let local = self.program.temporary(hint, ty, self.span);
        (local, self.program.read(local, self.span))
    }

    pub fn increment(&self, counter: &Expr) -> Step {
        Step::set(counter.clone(), counter.clone().binary(Op::WrapAdd, self.count(1)))
    }

    pub fn leave_if(&self, condition: Expr, label: LabelId) -> Step {
        Step::branch(condition, vec![Step::leave(label, self.span)], Block::new())
    }

    pub fn fire(&self, item: Expr) -> Step {
        Call::new(Callee::Fire(0), vec![item]).at(self.span)
    }

    /// Runs `source`, with the steps that `arm` writes for each element.
    pub fn run(&mut self, source: &Expr, arm: impl FnOnce(&mut Self, Expr) -> Block) -> Step {
        let (payload, item) = self.local("item", item_of(&source.ty));
        let arm = PulseArm { label: self.program.label(), payload: Some(payload), body: arm(self, item) };
        Call { pulses: vec![Some(arm)], ..Call::new(Callee::Source(source.clone()), Vec::new()) }.at(self.span)
    }

    pub fn record(&self, fields: Vec<(&str, Expr)>) -> Expr {
        let declared = fields.iter().map(|(name, value)| Field::new(Name::new(name, self.span), value.ty.clone()));
        let ty = Type::record(declared.collect());
        Expr::op(
            Op::Record((0..fields.len()).collect()),
            fields.into_iter().map(|(_, value)| value).collect(),
            ty,
            self.span,
        )
    }
}

pub fn compare(left: &Expr, comparison: Comparison, right: Expr) -> Expr {
    left.clone().binary(Op::Compare(comparison), right)
}

pub fn not(condition: Expr) -> Expr {
    condition.unary(Op::Not, Type::Bool)
}

impl<'p> Operator<'p> {
    pub fn new(program: &'p mut Program, module: ModuleId, name: Name) -> Operator<'p> {
        let label = program.label();
        Operator {
            writer: Writer { program, span: name.span },
            name,
            module,
            label,
            params: Vec::new(),
            args: Vec::new(),
        }
    }

    pub fn writer(&mut self) -> &mut Writer<'p> {
        &mut self.writer
    }

    /// Makes `value` an argument of the source, and gives the parameter that takes it.
    pub fn input(&mut self, hint: &str, value: Expr) -> Expr {
        let (param, read) = self.writer.local(hint, value.ty.clone());
        self.params.push(param);
        self.args.push(value);
        read
    }

    /// Declares the tor, whose `steps` fire elements of type `item`, and gives the source.
    pub fn finish(self, item: Type, steps: Block) -> Expr {
        let Writer { program, span } = self.writer;
        let param = |(at, &local): (usize, &LocalId)| {
            Param::new(Name::new(&format!("{}_{at}", program[local].name.key), span), program[local].ty.clone())
        };
        let pulse = Branch::new(Name::new("item", span), Some(item.clone()), Need::Required);
        let params = self.params.iter().enumerate().map(param).collect();
        let contract = Contract { params, effects: vec![Effect::plain(pulse)], ..Contract::default() };
        let tor = program.declare(self.name, self.module, Rc::new(contract));
        program[tor].body = Body::Flow(Flow { label: self.label, params: self.params, steps, span });
        Expr::op(Op::Source(tor), self.args, Type::Source(item.into()), span)
    }
}

/// Whether `tor` runs a tor of the user's, and not only operators.
pub fn calls_out(program: &Program, tor: TorId) -> bool {
    let is_call = |step: &Step| matches!(&step.kind, crate::ir::StepKind::Call(call) if call.tor().is_some());
    program[tor].flow().is_none_or(|flow| crate::ir::any_step(&flow.steps, is_call))
}
