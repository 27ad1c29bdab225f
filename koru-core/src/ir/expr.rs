//! Expressions. Apart from Rust leaves they change nothing, though they may fault.

use std::rc::Rc;

use super::{GlobalId, HostCode, LocalId, State, TorId, Type, Value};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Const(Value),
    Local(LocalId),
    Global(GlobalId),
    /// Whether the caller armed this effect of the tor whose body this is.
    Present(usize),
    /// Operands are evaluated from left to right.
    Op(Op, Vec<Expr>),
    /// Rust, and the Koru expressions that its parts refer to.
    Host(Rc<HostCode>, Vec<Expr>),
}

/// The operands of a binary operator have one type, unless it says otherwise or one of them is opaque.
#[derive(Clone, Debug)]
pub enum Op {
    /// These four overflow as the build says: a fault with overflow checks, a wrap without.
    Add,
    Sub,
    Mul,
    Neg,
    /// These five fault on an integer zero. `MIN / -1` is an overflow.
    Div,
    Rem,
    DivFloor,
    Mod,
    DivExact,
    WrapAdd,
    WrapSub,
    WrapMul,
    /// The count is any integer. One outside the width is an overflow; without checks it is masked.
    Shl,
    Shr,
    /// These four take integers or booleans, and evaluate every operand.
    BitAnd,
    BitOr,
    BitXor,
    Not,
    /// Numbers, booleans, texts or optionals. Two integers may differ in type, two texts in their hold.
    Compare(Comparison),
    /// Whether one float comes before another in IEEE total order.
    Precedes,
    /// These four evaluate only the operands that they need.
    And,
    Or,
    If,
    OrElse,
    /// `[condition, a, b]`, evaluating all three and taking no branch.
    Select,
    Min,
    Max,
    Abs,
    Math(Math),
    /// Rust's `as`, between numbers or from a boolean. It never faults.
    Cast,
    /// An integer from an integer or a float. It faults if the value does not fit.
    CheckedCast,
    /// An implicit conversion other than between numbers: to an optional, from an array or a buffer to a slice,
    /// between holds, between records of one Koru type, and from a type that only rustc knows.
    Convert,
    /// Joins two texts into an owned one.
    Concat,
    Len,
    /// `[sequence, usize]`
    Index,
    /// `[any integer, usize]` gives the first as a `usize`. Unless it is in `0..second`, it traps with this text.
    Within(Rc<str>),
    /// `[handle, positions, handles]` looks an `i64` up in two arrays of a store, and never faults. It gives
    /// `p = positions[handle % positions.len]` if `handles[p]` is that handle, and else the largest `usize`.
    Locate,
    /// `[sequence, start]` or `[sequence, start, end]`. An owned text or slice gives an owned one.
    Slice,
    Field(usize),
    Unwrap,
    /// Gives the field that each operand fills.
    Record(Vec<usize>),
    Array,
    /// An array of copies of one operand.
    Repeat,
    /// An empty buffer or table.
    Empty,
    /// Whether this build vectorizes loops. It has no operands, and only chooses between steps that do the same.
    Vectorizes,
    /// Its `usize` operand, whose origin a back end should not look into.
    Opaque,
    /// Moves the buffer out of a place, and leaves an empty one.
    Drain,
    /// `[table, key]` gives the key's number, or null.
    Find,
    /// A source that calls this tor, with the operands as its parameters in order.
    Source(TorId),
    /// Its operand, a literal with a state suffix. The obligation check removes it.
    Stated(State),
    /// A fragment: quote number `n` of the lowering, with the operands as the values that it inserts.
    Quote(usize),
    /// `.text` and `.line` of a fragment.
    FragmentText,
    FragmentLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Sqrt,
    Sin,
    Cos,
    Tan,
    Exp,
    Log,
    Floor,
    Ceil,
    Round,
    Trunc,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Eq => "==",
            Comparison::Ne => "!=",
            Comparison::Lt => "<",
            Comparison::Le => "<=",
            Comparison::Gt => ">",
            Comparison::Ge => ">=",
        }
    }
}

impl Expr {
    pub fn constant(value: Value, ty: Type, span: Span) -> Expr {
        Expr { kind: ExprKind::Const(value), ty, span }
    }

    pub fn int(value: i128, ty: Type, span: Span) -> Expr {
        Expr::constant(Value::Int(value), ty, span)
    }

    pub fn bool(value: bool, span: Span) -> Expr {
        Expr::constant(Value::Bool(value), Type::Bool, span)
    }

    pub fn text(text: &str, span: Span) -> Expr {
        Expr::constant(Value::Text(text.into()), Type::LENT_TEXT, span)
    }

    /// Stands where a fault was reported.
    pub fn error(span: Span) -> Expr {
        Expr::constant(Value::Null, Type::Error, span)
    }

    pub fn op(op: Op, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
        Expr { kind: ExprKind::Op(op, operands), ty, span }
    }

    /// A binary operation whose result has the type of `self`, or is a boolean for a comparison.
    pub fn binary(self, op: Op, right: Expr) -> Expr {
        let ty = if matches!(op, Op::Compare(_) | Op::Precedes) { Type::Bool } else { self.ty.clone() };
        let span = self.span;
        Expr::op(op, vec![self, right], ty, span)
    }

    pub fn unary(self, op: Op, ty: Type) -> Expr {
        let span = self.span;
        Expr::op(op, vec![self], ty, span)
    }

    /// The field at `index` of a record.
    pub fn field(self, index: usize) -> Expr {
        let ty = if let Type::Record(record) = &self.ty { record.fields[index].ty.clone() } else { Type::Error };
        self.unary(Op::Field(index), ty)
    }

    pub fn index(self, index: Expr) -> Expr {
        let (ty, span) = (self.ty.element().unwrap_or(Type::Inferred), self.span);
        Expr::op(Op::Index, vec![self, index], ty, span)
    }

    /// The same value as a `ty`, which it must convert to implicitly.
    pub fn converted(self, ty: &Type) -> Expr {
        match (&self.kind, &self.ty, ty) {
            _ if self.ty == *ty => self,
            (ExprKind::Const(_), Type::Text(_), Type::Text(_)) => Expr { ty: ty.clone(), ..self },
            (_, from, to) if from.is_number() && to.is_number() => self.unary(Op::Cast, ty.clone()),
            _ => self.unary(Op::Convert, ty.clone()),
        }
    }

    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Op(_, operands) | ExprKind::Host(_, operands) => operands,
            ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Present(_) => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.kind {
            ExprKind::Op(_, operands) | ExprKind::Host(_, operands) => operands,
            ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Present(_) => &mut [],
        }
    }

    pub fn as_local(&self) -> Option<LocalId> {
        if let ExprKind::Local(local) = self.kind { Some(local) } else { None }
    }

    /// The local or global under a path of fields and indices, if this is such a path.
    pub fn root(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => Some(self),
            ExprKind::Op(Op::Field(_) | Op::Index, operands) => operands[0].root(),
            _ => None,
        }
    }

    /// Whether `test` holds for this expression or one inside it.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    /// Calls `change` on every expression, operands first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.operands_mut().iter_mut().for_each(|operand| operand.rewrite(change));
        change(self);
    }

    pub fn has_host(&self) -> bool {
        self.any(&mut |expr| matches!(expr.kind, ExprKind::Host(..)))
    }
}
