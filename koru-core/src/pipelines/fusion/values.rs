//! Expressions that hold sources, taken apart as far as they are known.

use std::rc::Rc;

use super::Fuser;
use super::packing::Fit;
use super::shapes::{Makers, Shape};
use crate::ir::{self, Block, Comparison, Expr, ExprKind, Op, Record, Step, TorId, Type};
use crate::limits;
use crate::pipelines::holds_source;
use crate::pipelines::operators::{is_some, null, yielded};
use crate::source::Span;

/// The operators and arguments in one source.
const LARGEST_SHAPE: usize = 4096;

#[derive(Clone)]
pub enum Value {
    /// An expression of the type that stands for the shape.
    Packed(Expr, Shape),
    Made(TorId, Vec<Value>),
    Record(Rc<Record>, Vec<Value>),
    Some(Box<Value>),
    /// With the type that is absent.
    Null(Type),
    If(Expr, Box<[Value; 2]>),
}

impl Value {
    pub fn plain(expr: Expr) -> Value {
        let shape = Shape::Plain(expr.ty.clone());
        Value::Packed(expr, shape)
    }

    /// Unpacks the outermost level, unless it is plain or Rust's.
    pub fn opened(self) -> Value {
        let Value::Packed(expr, shape) = self else { return self };
        let fields = |whole: &Expr, shapes: Vec<Shape>| {
            shapes.into_iter().enumerate().map(|(at, shape)| Value::Packed(whole.clone().field(at), shape)).collect()
        };
        let unwrapped =
            |optional: &Expr| optional.clone().unary(Op::Unwrap, optional.ty.inner().cloned().unwrap_or(Type::Error));
        match shape {
            Shape::Record(record, shapes) => Value::Record(record, fields(&expr, shapes)),
            Shape::Optional(inner) => {
                let absent = Value::Null(declared_type(&inner));
                Value::If(is_some(&expr), [Value::Some(Value::Packed(unwrapped(&expr), *inner).into()), absent].into())
            }
            Shape::Source(Makers { mut made, rust: false, .. }) if made.len() == 1 => {
                let (tor, args) = made.remove(0);
                Value::Made(tor, fields(&expr, args))
            }
            Shape::Source(Makers { made, rust: false, .. }) if !made.is_empty() => {
                let case = |(at, (tor, args))| {
                    let case = expr.clone().field(at);
                    (is_some(&case), Value::Made(tor, fields(&unwrapped(&case), args)))
                };
                let cases = made.into_iter().enumerate().map(case).rev();
                let choice =
                    cases.reduce(|(_, rest), (test, case)| (test.clone(), Value::If(test, [case, rest].into())));
                choice.map_or_else(|| Value::plain(Expr::error(expr.span)), |(_, choice)| choice)
            }
            shape => Value::Packed(expr, shape),
        }
    }

    /// Applies `change` to whichever value is chosen.
    fn map(self, change: &mut impl FnMut(Value) -> Value) -> Value {
        match self.opened() {
            Value::If(test, sides) => Value::If(test, sides.map(|side| side.map(change)).into()),
            value => change(value),
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Value::Packed(expr, _) => vec![expr],
            Value::Made(_, parts) | Value::Record(_, parts) => parts.iter().flat_map(Value::exprs).collect(),
            Value::Some(inner) => inner.exprs(),
            Value::Null(_) => Vec::new(),
            Value::If(_, sides) => sides.iter().flat_map(Value::exprs).collect(),
        }
    }

    /// The same value as a `ty`.
    fn converted(self, ty: &Type) -> Value {
        self.map(&mut |value| match (value, ty) {
            (Value::Packed(expr, Shape::Plain(_)), _) if holds_source(ty) => match Shape::foreign(ty) {
                Shape::Source(makers) if is_shared_reference(&expr) => {
                    Value::Packed(expr, Shape::Source(Makers { foreign: false, ..makers }))
                }
                shape => Value::Packed(expr, shape),
            },
            (Value::Packed(expr, Shape::Plain(_)), _) if !ty.is_opaque() => Value::plain(expr.converted(ty)),
            (Value::Null(_), Type::Optional(inner)) => Value::Null((**inner).clone()),
            (Value::Some(value), Type::Optional(inner)) => Value::Some(value.converted(inner).into()),
            (value, Type::Optional(inner)) => Value::Some(value.converted(inner).into()),
            (Value::Record(from, values), Type::Record(to)) => {
                let field = |field: &ir::Field| Some(values[from.position(&field.name)?].clone().converted(&field.ty));
                Value::Record(to.clone(), to.fields.iter().filter_map(field).collect())
            }
            (value, _) => value,
        })
    }
}

/// Whether the Rust value `expr` can surely be copied.
fn is_shared_reference(expr: &Expr) -> bool {
    let borrows = |part: &ir::HostPart| matches!(part, ir::HostPart::Tokens(tokens) if tokens.to_string() == "&");
    crate::emit::rust::is_copy(&expr.ty)
        || matches!(&expr.kind, ExprKind::Host(code, _) if code.parts.len() == 2 && borrows(&code.parts[0]))
}

/// The type that a value of this shape has in the program as it was written.
fn declared_type(shape: &Shape) -> Type {
    match shape {
        Shape::Plain(ty) | Shape::Source(Makers { ty, .. }) => ty.clone(),
        Shape::Record(record, _) => Type::Record(record.clone()),
        Shape::Optional(inner) => Type::Optional(declared_type(inner).into()),
    }
}

/// An expression of type `ty` that faults.
pub fn missing(ty: Type, span: Span) -> Expr {
    null(&Type::Optional(ty.clone().into()), span).unary(Op::Unwrap, ty)
}

impl Fuser<'_> {
    /// Takes `expr` apart. It is not evaluated yet.
    pub(super) fn value(&mut self, mut expr: Expr, out: &mut Block) -> Value {
        let (ty, span) = (expr.ty.clone(), expr.span);
        if !holds_source(&ty) {
            self.plain(&mut expr, out);
            return Value::plain(expr);
        }
        let (op, operands) = match expr.kind {
            ExprKind::Local(local) if self.values.contains_key(&local) => return self.values[&local].clone(),
            ExprKind::Const(_) => return Value::Null(ty.inner().cloned().unwrap_or(Type::Error)),
            ExprKind::Op(op, operands) => (op, operands),
            _ => {
                self.plain_operands(&mut expr, out);
                return Value::Packed(expr, Shape::foreign(&ty));
            }
        };
        let mut values: Vec<_> = operands.into_iter().map(|operand| self.value(operand, out)).collect();
        match (op, &ty) {
            (Op::Source(tor), _) => self.within_limits(Value::Made(tor, values), span),
            (Op::Record(places), Type::Record(record)) => {
                let mut fields: Vec<_> = places.into_iter().zip(values).collect();
                fields.sort_by_key(|(place, _)| *place);
                Value::Record(record.clone(), fields.into_iter().map(|(_, value)| value).collect())
            }
            (Op::If | Op::Select, _) => {
                let test = self.pack(values.remove(0), &Shape::Plain(Type::Bool), Fit::EXACT, span);
                let choice = Value::If(test, [values.remove(0), values.remove(0)].into());
                self.within_limits(choice, span)
            }
            (Op::OrElse, _) => values.remove(0).map(&mut |value| match value {
                Value::Some(inner) => inner.converted(&ty),
                _ => values[0].clone(),
            }),
            (op, _) => part_of(values.remove(0), &op, &ty, span),
        }
    }

    fn within_limits(&mut self, value: Value, span: Span) -> Value {
        let shape = self.shape(&value);
        if shape.depth() <= limits::NESTING && shape.size() <= LARGEST_SHAPE {
            return value;
        }
        let message = format!(
            "this source is more than {} operators long, or has more than {LARGEST_SHAPE} parts",
            limits::NESTING
        );
        self.report(limits::exceeded(
            span,
            message,
            "run a part of it in a tor that fires its elements, and make a source of that tor",
        ));
        Value::plain(Expr::error(span))
    }

    /// Rewrites an expression that stands where no source is expected, so any source in it is for Rust.
    pub(super) fn plain(&mut self, expr: &mut Expr, out: &mut Block) {
        let span = expr.span;
        let reads_source = expr.operands().first().is_some_and(|first| holds_source(&first.ty));
        let value = match &mut expr.kind {
            _ if holds_source(&expr.ty) => self.value(expr.clone(), out),
            ExprKind::Op(op @ Op::Field(_), operands) if reads_source => {
                part_of(self.value(operands[0].clone(), out), op, &expr.ty, span)
            }
            ExprKind::Op(Op::Compare(comparison), operands) if reads_source => {
                let tested = usize::from(matches!(operands[0].kind, ExprKind::Const(_)));
                let answer =
                    |value| Expr::bool(matches!(value, Value::Null(_)) == (*comparison == Comparison::Eq), span);
                self.value(operands[tested].clone(), out).map(&mut |value| Value::plain(answer(value)))
            }
            _ => return self.plain_operands(expr, out),
        };
        *expr = self.pack(value, &Shape::foreign(&expr.ty), Fit::EXACT, span);
    }

    fn plain_operands(&mut self, expr: &mut Expr, out: &mut Block) {
        expr.operands_mut().iter_mut().for_each(|operand| self.plain(operand, out));
        let ExprKind::Host(code, _) = &mut expr.kind else { return };
        if !code.mentions.iter().any(|local| self.values.contains_key(local)) {
            return;
        }
        for local in &mut Rc::make_mut(code).mentions {
            let Some(value) = self.values.get(local).cloned() else { continue };
            let value = self.pack(value, &Shape::foreign(&self.program[*local].ty), Fit::EXACT, expr.span);
            *local = self.program.local_like(*local);
            out.push(Step::bind(*local, value));
        }
    }

    /// Evaluates `value` at the end of `out`, and gives one that can be read any number of times.
    pub(super) fn evaluated(&mut self, value: Value, span: Span, out: &mut Block) -> Value {
        let mut all = |parts: Vec<Value>| parts.into_iter().map(|part| self.evaluated(part, span, out)).collect();
        match value {
            Value::Made(tor, args) => Value::Made(tor, all(args)),
            Value::Record(record, fields) => Value::Record(record, all(fields)),
            Value::Some(inner) => Value::Some(self.evaluated(*inner, span, out).into()),
            Value::Packed(expr, shape) if !self.is_fixed(&expr) => Value::Packed(self.keep(expr, out), shape),
            Value::Null(_) | Value::Packed(..) => value,
            Value::If(..) => {
                let shape = self.shape(&value);
                let packed = self.pack(value, &shape, Fit::EXACT, span);
                Value::Packed(self.keep(packed, out), shape)
            }
        }
    }

    pub(super) fn keep(&mut self, expr: Expr, out: &mut Block) -> Expr {
        let is_frail = self.is_frail(&expr);
        let kept = self.program.keep("input", expr, out);
        self.lasting.extend(kept.as_local().filter(|_| !is_frail));
        kept
    }

    /// Whether reading `expr` later gives what it gives now. A Rust value cannot be copied, so it is left in place.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Const(_) => expr.ty.is_scalar(),
            ExprKind::Local(local) => !self.assigned.contains(local) || expr.ty.has_host(),
            ExprKind::Op(Op::Field(_), operands) => !operands[0].ty.has_host() && self.is_fixed(&operands[0]),
            _ => false,
        }
    }

    pub(super) fn shape(&self, value: &Value) -> Shape {
        let all = |parts: &[Value]| parts.iter().map(|part| self.shape(part)).collect::<Vec<_>>();
        match value {
            Value::Packed(_, shape) => shape.clone(),
            Value::Made(tor, args) => {
                let (args, item) = (all(args), yielded(self.program, *tor));
                let has_code = self.program[*tor].flow().is_some_and(|flow| ir::holds_rust(&flow.steps));
                let rust = has_code || args.iter().any(Shape::holds_rust);
                Shape::Source(Makers { ty: Type::Source(item.into()), made: vec![(*tor, args)], rust, foreign: false })
            }
            Value::Record(record, fields) => Shape::Record(record.clone(), all(fields)),
            Value::Some(inner) => Shape::Optional(self.shape(inner).into()),
            Value::Null(inner) => Shape::Optional(Shape::never(inner).into()),
            Value::If(_, sides) => self.shape(&sides[0]).join(&self.shape(&sides[1])),
        }
    }
}

/// What an operation on one operand gives.
fn part_of(whole: Value, op: &Op, ty: &Type, span: Span) -> Value {
    match op {
        Op::Field(at) => whole.map(&mut |value| match value {
            Value::Record(_, mut fields) => fields.swap_remove(*at),
            value => value,
        }),
        Op::Unwrap => whole.map(&mut |value| match value {
            Value::Some(inner) => *inner,
            _ => Value::Packed(missing(Shape::never(ty).ty(), span), Shape::never(ty)),
        }),
        _ => whole.converted(ty),
    }
}
