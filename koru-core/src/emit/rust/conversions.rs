//! Implicit conversions.

use proc_macro2::TokenStream;

use super::usage::lends;
use super::writer::Writer;
use crate::ir::{Expr, ExprKind, Hold, Op, Type};

impl Writer<'_> {
    /// `expr` where rustc knows the type that is expected, so that a borrow of a temporary is Rust's own.
    pub fn coerced(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Op(Op::Convert, operands) if operands[0].ty.is_opaque() => match &expr.ty {
                Type::Text(Hold::Lent) => self.placed(expr.span, |this| this.reference(&operands[0])),
                Type::Slice(_, Hold::Lent) => self.value(&operands[0]),
                ty if ty.is_scalar() => self.value(&operands[0]),
                _ => self.value(expr),
            },
            _ => self.value(expr),
        }
    }

    /// A place with the value of `expr`. A temporary is kept to the end of the loop's round, the arm or the function.
    pub fn held(&mut self, expr: &Expr) -> TokenStream {
        // A store may change while the place is in use, so its text is held as a copy.
        let stays = |root: &Expr| root.as_local().is_some() || expr.ty != Type::OWNED_TEXT;
        if expr.root().is_some_and(stays) || matches!(expr.kind, ExprKind::Host(..)) || self.is_static(expr) {
            return self.place(expr);
        }
        let (value, name) = (self.value(expr), self.fresh("held"));
        self.anchors.extend(rust!(self, let #name;));
        rust!(self, (*{ #name = #value; &#name }))
    }

    pub fn converted(&mut self, value: &Expr, to: &Type) -> TokenStream {
        let (k, runtime) = (self.k(), self.unit.runtime(self.at));
        match (&value.kind, &value.ty, to) {
            (_, from, _) if from == to || to.is_opaque() => self.value(value),
            (_, _, Type::Source(_)) => self.value(value),
            (ExprKind::Const(constant), Type::Text(_), Type::Text(_)) => self.constant(constant, to),
            // A literal on either side then stays static.
            (ExprKind::Op(Op::If, operands), from, _) if !from.has_host() && to.is_counted() => {
                let (condition, a, b) =
                    (self.condition(&operands[0]), self.converted(&operands[1], to), self.converted(&operands[2], to));
                rust!(self, (if #condition { #a } else { #b }))
            }
            (ExprKind::Op(Op::Record(places), operands), Type::Record(from), Type::Record(record)) => {
                let mut fields = Vec::new();
                for (&at, operand) in places.iter().zip(operands) {
                    let at = record.position(&from.fields[at].name).unwrap_or(at);
                    fields.push((at, self.converted(operand, &record.fields[at].ty)));
                }
                self.record(to, fields.into_iter())
            }
            (_, Type::Buffer(_) | Type::Array(..), Type::Slice(_, Hold::Owned))
                if value.root().is_none() || matches!(value.ty, Type::Buffer(_)) =>
            {
                let elements = self.value(value);
                rust!(self, #runtime::List::from(#elements))
            }
            (_, from, Type::Optional(inner)) if !from.is_opaque() && !matches!(from, Type::Optional(_)) => {
                let content = self.converted(value, inner);
                rust!(self, #k::Some(#content))
            }
            (_, from @ (Type::Record(_) | Type::Optional(_)), _) if value.root().is_none() => {
                let name = self.fresh("whole");
                let (source, place) = if lends(from, to) {
                    let held = self.held(value);
                    (rust!(self, &#held), rust!(self, (*#name)))
                } else {
                    (self.operand(value), rust!(self, #name))
                };
                let converted = self.convert_place(place, from, to);
                rust!(self, (match #source { #name => #converted }))
            }
            (_, from, _) => {
                let place = if lends(from, to) { self.held(value) } else { self.place(value) };
                self.convert_place(place, from, to)
            }
        }
    }

    fn convert_place(&mut self, place: TokenStream, from: &Type, to: &Type) -> TokenStream {
        let (k, runtime) = (self.k(), self.unit.runtime(self.at));
        match (from, to) {
            _ if from == to || to.is_opaque() => self.copied(place, from),
            (_, Type::Text(Hold::Lent)) => self.typed(rust!(self, &#place), to),
            (Type::Handle(_), Type::Text(Hold::Owned)) => rust!(self, #place.text()),
            (_, Type::Text(Hold::Owned)) => rust!(self, #runtime::Str::from(#place)),
            (_, Type::Optional(_) | Type::Slice(_, Hold::Owned)) if from.is_opaque() => {
                let ty = self.spell(to);
                rust!(self, #k::Into::<#ty>::into(#place))
            }
            _ if from.is_opaque() => self.typed(place, to),
            (Type::Text(_), Type::Slice(_, Hold::Lent)) => rust!(self, #place.as_bytes()),
            (_, Type::Slice(_, Hold::Lent)) => rust!(self, &#place[..]),
            (_, Type::Slice(_, Hold::Owned)) => rust!(self, #runtime::List::from(&#place[..])),
            (Type::Optional(from), Type::Optional(to)) => {
                let name = self.fresh("content");
                let (pattern, content) = if from.has_host() {
                    (rust!(self, #name), rust!(self, #name))
                } else {
                    (rust!(self, ref #name), rust!(self, (*#name)))
                };
                let content = self.convert_place(content, from, to);
                rust!(self, (match #place { #k::Some(#pattern) => #k::Some(#content), #k::None => #k::None }))
            }
            (_, Type::Optional(to)) => {
                let content = self.convert_place(place, from, to);
                rust!(self, #k::Some(#content))
            }
            (Type::Record(source), Type::Record(record)) => {
                let mut fields = Vec::new();
                for (at, field) in record.fields.iter().enumerate() {
                    let origin = source.position(&field.name).unwrap_or(at);
                    let place = self.field(place.clone(), from, origin);
                    fields.push((at, self.convert_place(place, &source.fields[origin].ty, &field.ty)));
                }
                self.record(to, fields.into_iter())
            }
            (Type::Array(from, _), Type::Array(to, _)) if !from.has_host() && !to.has_host() => {
                let name = self.fresh("element");
                let element = self.convert_place(rust!(self, (*#name)), from, to);
                rust!(self, #place.each_ref().map(|#name| #element))
            }
            _ if to.is_number() => {
                let ty = self.spell(to);
                rust!(self, #place as #ty)
            }
            _ => self.copied(place, from),
        }
    }
}
