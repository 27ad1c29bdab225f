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

pub use buffered::{is_buffered_zip, kept};
pub use lambda::Lambda;
pub use runs::Search;

use crate::ir::{
    Block, Body, Branch, Call, Callee, Comparison, Contract, Effect, Expr, ExprKind, Field, Flow, Hold, LabelId,
    LocalId, ModuleId, Need, Op, Param, Program, PulseArm, Step, TorId, Type, Value,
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

    /// An arm with the steps that `body` writes for an element of type `item`.
    pub fn arm(&mut self, item: Type, body: impl FnOnce(&mut Self, Expr) -> Block) -> PulseArm {
        let (payload, element) = self.local("item", item);
        PulseArm { label: self.program.label(), payload: Some(payload), body: body(self, element) }
    }

    /// Runs `source`, with the steps that `body` writes for each element.
    pub fn run(&mut self, source: &Expr, body: impl FnOnce(&mut Self, Expr) -> Block) -> Step {
        let arm = self.arm(item_of(&source.ty), body);
        self.run_arm(source, arm)
    }

    fn run_arm(&self, source: &Expr, arm: PulseArm) -> Step {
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

pub fn null(ty: &Type, span: Span) -> Expr {
    Expr::constant(Value::Null, ty.clone(), span)
}

pub fn is_some(optional: &Expr) -> Expr {
    compare(optional, Comparison::Ne, null(&optional.ty, optional.span))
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

    /// Makes `value` an argument of the source, and gives an expression for it inside. Where `value` only lends
    /// something, the source takes that thing itself, since it may live longer.
    pub fn input(&mut self, hint: &str, mut value: Expr) -> Expr {
        if let ExprKind::Op(Op::Convert, operands) = &mut value.kind
            && matches!(value.ty, Type::Text(Hold::Lent) | Type::Slice(_, Hold::Lent))
            && matches!(operands[0].ty, Type::Text(_) | Type::Slice(..) | Type::Array(..))
        {
            return self.input(hint, operands.remove(0)).converted(&value.ty);
        }
        let (param, read) = self.writer.local(hint, value.ty.clone());
        self.params.push(param);
        self.args.push(value);
        read
    }

    /// Declares the tor, whose `steps` fire elements of type `item`, and gives the source.
    pub fn finish(self, item: Type, steps: Block) -> Expr {
        let Writer { program, span } = self.writer;
        let tor = declare(program, self.name, self.module, &self.params, item.clone());
        program[tor].body = Body::Flow(Flow { label: self.label, params: self.params, steps, span });
        Expr::op(Op::Source(tor), self.args, Type::Source(item.into()), span)
    }
}

/// Declares the tor of a source, with no body yet.
pub fn declare(program: &mut Program, name: Name, module: ModuleId, params: &[LocalId], item: Type) -> TorId {
    let param = |(at, &local): (usize, &LocalId)| {
        Param::new(Name::new(&format!("{}_{at}", program[local].name.key), name.span), program[local].ty.clone())
    };
    let pulse = Branch::new(Name::new("item", name.span), Some(item), Need::Required);
    let params = params.iter().enumerate().map(param).collect();
    program.declare(
        name,
        module,
        Rc::new(Contract { params, effects: vec![Effect::plain(pulse)], ..Contract::default() }),
    )
}

/// Whether `tor` is the tor of a source.
pub fn is_operator(program: &Program, tor: TorId) -> bool {
    program[program[tor].module].name == MODULE
}

/// The type of the elements that the tor of a source fires.
pub fn yielded(program: &Program, tor: TorId) -> Type {
    program[tor].contract.effects.first().and_then(|effect| effect.pulse.ty()).cloned().unwrap_or(Type::Error)
}
