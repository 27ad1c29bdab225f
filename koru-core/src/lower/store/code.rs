//! A short way to write the steps that stores are made of. Its arithmetic never overflows, so it is never checked.

use std::rc::Rc;

use crate::ir::{
    Block, Body, Call, Callee, Change, Comparison, Contract, Ending, Expr, LabelId, ModuleId, Op, Over, Param, Program,
    Step, StepKind, TorId, Type,
};
use crate::name::Name;
use crate::source::Span;

/// A block that is being written.
pub struct Code<'p> {
    pub program: &'p mut Program,
    pub span: Span,
    pub steps: Block,
}

impl<'p> Code<'p> {
    pub fn write(program: &'p mut Program, span: Span, write: impl FnOnce(&mut Code<'_>)) -> Block {
        let mut code = Code { program, span, steps: Block::new() };
        write(&mut code);
        code.steps
    }

    /// Adds a tor. `write` gets its parameters, and gives its result if `contract` has one.
    pub fn tor(
        program: &'p mut Program,
        (name, module): (Name, ModuleId),
        contract: Contract,
        write: impl FnOnce(&mut Code<'_>, &[Expr]) -> Option<Expr>,
    ) -> TorId {
        let tor = program.declare(name, module, Rc::new(contract));
        Code::define(program, tor, write);
        tor
    }

    pub fn define(program: &'p mut Program, tor: TorId, write: impl FnOnce(&mut Code<'_>, &[Expr]) -> Option<Expr>) {
        let span = program[tor].name.span;
        let mut flow = program.empty_flow(tor, span);
        let params: Vec<_> = flow.params.iter().map(|&param| program.read(param, span)).collect();
        flow.steps = Code::write(program, span, |code| {
            if let value @ Some(_) = write(code, &params) {
                code.push(StepKind::Leave { label: flow.label, branch: None, value });
            }
        });
        program[tor].body = Body::Flow(flow);
    }

    fn block(&mut self, write: impl FnOnce(&mut Code<'_>)) -> Block {
        Code::write(self.program, self.span, write)
    }

    pub fn push(&mut self, step: StepKind) {
        self.steps.push(step.at(self.span));
    }

    pub fn number(&self, value: usize) -> Expr {
        Expr::int(value as i128, Type::USIZE, self.span)
    }

    /// A new variable that starts as `value`.
    pub fn keep(&mut self, hint: &str, value: Expr) -> Expr {
        self.program.keep(hint, value, &mut self.steps)
    }

    pub fn set(&mut self, place: &Expr, value: impl Operand) {
        let value = value.beside(place).cast(&place.ty);
        self.push(StepKind::Set { place: place.clone(), value });
    }

    pub fn append(&mut self, buffer: &Expr, value: Expr) {
        self.push(StepKind::Collect { place: buffer.clone(), change: Change::Push(value) });
    }

    /// Calls a tor without branches, and gives its result if it has one.
    pub fn call(&mut self, tor: TorId, args: Vec<Expr>) -> Option<Expr> {
        let mut call = Call::new(Callee::Tor(tor), args);
        let ty = self.program[tor].contract.ending.result.as_ref().map(|slot| slot.ty.clone());
        call.then.result = ty.map(|ty| self.program.temporary("result", ty, self.span));
        let result = call.then.result.map(|local| self.program.read(local, self.span));
        self.steps.push(call.at(self.span));
        result
    }

    /// Calls a tor that has a result.
    pub fn ask(&mut self, tor: TorId, args: Vec<Expr>) -> Expr {
        self.call(tor, args).unwrap_or(Expr::error(self.span))
    }

    pub fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Code<'_>)) {
        self.either(condition, then, |_| {});
    }

    pub fn either(&mut self, condition: Expr, then: impl FnOnce(&mut Code<'_>), otherwise: impl FnOnce(&mut Code<'_>)) {
        let (then, otherwise) = (self.block(then), self.block(otherwise));
        self.steps.push(Step { span: self.span, ..Step::branch(condition, then, otherwise) });
    }

    pub fn trap_if(&mut self, condition: Expr, message: &str) {
        self.when(condition, |code| code.steps.push(Step::trap(message, code.span)));
    }

    pub fn repeat_while(&mut self, condition: Expr, round: impl FnOnce(&mut Code<'_>)) {
        let label = self.program.label();
        let body = self.block(|code| {
            code.when(condition, |code| {
                round(code);
                code.push(StepKind::Again { label, values: Vec::new() });
            });
        });
        self.push(StepKind::Loop { label, vars: Vec::new(), body });
    }

    /// Runs `round` for each position below `end`.
    pub fn count_to(&mut self, end: Expr, round: impl FnOnce(&mut Code<'_>, &Expr)) {
        let item = self.program.temporary("position", Type::USIZE, self.span);
        let position = self.program.read(item, self.span);
        let body = self.block(|code| round(code, &position));
        self.steps.push(Step::each(item, Over::Range(self.number(0), end), body, self.span));
    }

    /// A block that `write` can leave by its label.
    pub fn scope(&mut self, write: impl FnOnce(&mut Code<'_>, LabelId)) {
        let label = self.program.label();
        let body = self.block(|code| write(code, label));
        self.steps.push(Step::scope(label, body, self.span));
    }

    pub fn leave(&mut self, label: LabelId) {
        self.steps.push(Step::leave(label, self.span));
    }
}

/// The contract of a tor without branches.
pub fn signature(params: &[(&str, Type)], result: Option<Type>, span: Span) -> Contract {
    Contract {
        params: params.iter().map(|(name, ty)| Param::new(Name::new(name, span), ty.clone())).collect(),
        ending: result.map(Ending::result).unwrap_or_default(),
        ..Contract::default()
    }
}

/// An expression, or a number that takes the type of the expression beside it.
pub trait Operand {
    fn beside(self, other: &Expr) -> Expr;
}

impl Operand for Expr {
    fn beside(self, _: &Expr) -> Expr {
        self
    }
}

impl Operand for &Expr {
    fn beside(self, _: &Expr) -> Expr {
        self.clone()
    }
}

impl Operand for i128 {
    fn beside(self, other: &Expr) -> Expr {
        Expr::int(self, other.ty.clone(), other.span)
    }
}

pub trait Formula {
    fn with(&self, op: Op, right: impl Operand) -> Expr;

    /// The value as a `ty`: by `as` between numbers, and else by an implicit conversion.
    fn cast(&self, ty: &Type) -> Expr;

    fn at(&self, index: &Expr) -> Expr;

    fn or_else(&self, condition: &Expr, otherwise: impl Operand) -> Expr;

    /// The value as a position below `bound`. Any other traps with `message`.
    fn within(&self, bound: Expr, message: &str) -> Expr;

    fn plus(&self, right: impl Operand) -> Expr {
        self.with(Op::WrapAdd, right)
    }

    fn minus(&self, right: impl Operand) -> Expr {
        self.with(Op::WrapSub, right)
    }

    fn times(&self, right: impl Operand) -> Expr {
        self.with(Op::WrapMul, right)
    }

    fn below(&self, right: impl Operand) -> Expr {
        self.with(Op::Compare(Comparison::Lt), right)
    }

    fn above(&self, right: impl Operand) -> Expr {
        self.with(Op::Compare(Comparison::Gt), right)
    }

    fn at_least(&self, right: impl Operand) -> Expr {
        self.with(Op::Compare(Comparison::Ge), right)
    }

    fn equals(&self, right: impl Operand) -> Expr {
        self.with(Op::Compare(Comparison::Eq), right)
    }

    fn differs(&self, right: impl Operand) -> Expr {
        self.with(Op::Compare(Comparison::Ne), right)
    }

    fn and(&self, right: Expr) -> Expr {
        self.with(Op::And, right)
    }

    fn or(&self, right: Expr) -> Expr {
        self.with(Op::Or, right)
    }
}

impl Formula for Expr {
    fn with(&self, op: Op, right: impl Operand) -> Expr {
        self.clone().binary(op, right.beside(self))
    }

    fn cast(&self, ty: &Type) -> Expr {
        if self.ty == Type::Bool && *ty != Type::Bool {
            self.clone().unary(Op::Cast, ty.clone())
        } else {
            self.clone().converted(ty)
        }
    }

    fn at(&self, index: &Expr) -> Expr {
        Expr { span: index.span, ..self.clone() }.index(index.cast(&Type::USIZE))
    }

    /// `self` where `condition` holds, and else `otherwise`.
    fn or_else(&self, condition: &Expr, otherwise: impl Operand) -> Expr {
        Expr::op(Op::If, vec![condition.clone(), self.clone(), otherwise.beside(self)], self.ty.clone(), self.span)
    }

    fn within(&self, bound: Expr, message: &str) -> Expr {
        Expr::op(Op::Within(message.into()), vec![self.clone(), bound], Type::USIZE, self.span)
    }
}
