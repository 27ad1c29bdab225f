//! Puts a value together as the data that stands for its shape.

use super::Fuser;
use super::shapes::{Makers, Shape, arguments_type};
use super::values::{Value, missing};
use crate::ir::{Expr, Op, Type};
use crate::pipelines::operators::null;
use crate::pipelines::rust;
use crate::source::Span;

/// How a source that is a Rust value is to be made. Every closure has a type of its own, and may borrow.
#[derive(Clone, Copy)]
pub struct Fit {
    /// It stands where its type must have a name.
    pub boxed: bool,
    /// It is only handed down to a call, so it may borrow what it reads.
    pub lends: bool,
}

impl Fit {
    pub const EXACT: Fit = Fit { boxed: false, lends: false };
}

fn record(fields: Vec<Expr>, ty: Type, span: Span) -> Expr {
    if fields.is_empty() {
        Expr::bool(true, span)
    } else {
        Expr::op(Op::Record((0..fields.len()).collect()), fields, ty, span)
    }
}

impl Fuser<'_> {
    /// `value` must fit `shape`.
    pub(super) fn pack(&mut self, value: Value, shape: &Shape, fit: Fit, span: Span) -> Expr {
        let ty = shape.ty();
        let value = match value {
            _ if self.fault.is_some() => return Expr::error(span),
            Value::Packed(expr, own) if own == *shape && !shape.is_rust() => return expr,
            value => value.opened(),
        };
        let inside = Fit { boxed: true, ..fit };
        match (value, shape) {
            (Value::If(test, sides), _) => {
                let mut sides = sides.map(|side| self.pack(side, shape, fit, span)).to_vec();
                if shape.is_rust() && !fit.boxed {
                    sides = sides.into_iter().enumerate().map(|(at, side)| rust::one_of(side, at, 2)).collect();
                }
                Expr::op(Op::If, std::iter::once(test).chain(sides).collect(), ty, span)
            }
            (value, Shape::Source(makers @ Makers { rust: true, .. })) => {
                let source = self.rust_value(value, makers, fit.lends, span);
                if fit.boxed { rust::boxed(source) } else { source }
            }
            (Value::Made(tor, args), Shape::Source(Makers { made, .. })) => {
                let Some(at) = made.iter().position(|(known, _)| *known == tor) else { return missing(ty, span) };
                let packed = record(self.pack_all(args, &made[at].1, inside, span), arguments_type(&made[at].1), span);
                if made.len() == 1 {
                    return packed;
                }
                let optional = |args| Type::Optional(arguments_type(args).into());
                let mut cases: Vec<_> = made.iter().map(|(_, args)| null(&optional(args), span)).collect();
                cases[at] = packed.unary(Op::Convert, optional(&made[at].1));
                record(cases, ty, span)
            }
            (Value::Record(_, fields), Shape::Record(_, shapes)) => {
                record(self.pack_all(fields, shapes, inside, span), ty, span)
            }
            (Value::Some(value), Shape::Optional(inner)) => {
                self.pack(*value, inner, inside, span).unary(Op::Convert, ty)
            }
            (Value::Null(_), _) => null(&ty, span),
            (Value::Packed(expr, _), Shape::Plain(_)) if ty.is_opaque() => expr,
            (Value::Packed(expr, Shape::Plain(_)), _) => expr.converted(&ty),
            _ => missing(ty, span),
        }
    }

    fn pack_all(&mut self, values: Vec<Value>, shapes: &[Shape], fit: Fit, span: Span) -> Vec<Expr> {
        values.into_iter().zip(shapes).map(|(value, shape)| self.pack(value, shape, fit, span)).collect()
    }
}
