//! Values that the compiler holds, as literals.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::ToTokens;

use super::types::{Position, is_copy};
use super::writer::Writer;
use crate::ir::{Expr, ExprKind, Float, Hold, Type, Value};

/// The tables that are items, each written once however often it is read.
#[derive(Default)]
pub struct Constants {
    pub items: TokenStream,
    /// By the address of the list, and by its type.
    names: HashMap<(*const Vec<Value>, String), String>,
    /// Keeps each of those addresses from being used again.
    lists: Vec<Rc<Vec<Value>>>,
}

/// Whether a value of `ty` can be built while rustc compiles.
fn is_const(ty: &Type) -> bool {
    !ty.any(&|ty| {
        ty.is_opaque()
            || matches!(
                ty,
                Type::Slice(_, Hold::Owned) | Type::Buffer(_) | Type::Table(_) | Type::Source(_) | Type::Handle(_)
            )
    })
}

impl Writer<'_> {
    pub fn constant(&mut self, value: &Value, ty: &Type) -> TokenStream {
        match (value, ty) {
            (_, Type::Error) | (Value::Fragment(_), _) => {
                let k = self.k();
                rust!(self, #k::any())
            }
            (_, Type::Unit) => rust!(self, ()),
            (Value::Null, _) => {
                let (k, content) = (self.k(), self.spell(ty.inner().unwrap_or(&Type::Inferred)));
                rust!(self, #k::None::<#content>)
            }
            (_, Type::Optional(inner)) => {
                let (k, content) = (self.k(), self.constant(value, inner));
                rust!(self, #k::Some(#content))
            }
            (Value::Bool(true), _) => rust!(self, true),
            (Value::Bool(false), _) => rust!(self, false),
            (Value::Int(value), _) => {
                let is_negative = *value < 0 && !matches!(ty, Type::Int(int) if !int.signed);
                let digits = if is_negative { value.unsigned_abs() } else { *value as u128 };
                self.number(is_negative, format!("{digits}"), ty)
            }
            (Value::Float(value), _) if value.is_finite() => {
                let digits = if *ty == Type::Float(Float::F32) {
                    format!("{:?}", value.abs() as f32)
                } else {
                    format!("{:?}", value.abs())
                };
                self.number(value.is_sign_negative(), digits, ty)
            }
            (Value::Float(value), _) => {
                let name = if value.is_nan() {
                    "NAN"
                } else if *value > 0.0 {
                    "INFINITY"
                } else {
                    "NEG_INFINITY"
                };
                let (ty, name) = (self.spell(if ty.is_opaque() { &Type::F64 } else { ty }), Ident::new(name, self.at));
                rust!(self, #ty::#name)
            }
            (Value::Text(text), _) => {
                let (mut literal, runtime) = (Literal::string(text), self.unit.runtime(self.at));
                literal.set_span(self.at);
                if *ty == Type::OWNED_TEXT {
                    rust!(self, #runtime::Str::from_static(#literal))
                } else {
                    literal.into_token_stream()
                }
            }
            (Value::List(fields), Type::Record(record)) => {
                let values: Vec<_> =
                    fields.iter().zip(&record.fields).map(|(value, field)| self.constant(value, &field.ty)).collect();
                self.record(ty, values.into_iter().enumerate())
            }
            (Value::List(items), _) => self.list(items, ty),
            (Value::Source(tor, arguments), _) => {
                let params = self.program[*tor].contract.params.iter().zip(arguments.iter());
                let span = self.program[*tor].name.span;
                let arguments: Vec<_> =
                    params.map(|(param, value)| Expr::constant(value.clone(), param.slot.ty.clone(), span)).collect();
                self.source_of(*tor, &arguments)
            }
        }
    }

    fn number(&self, is_negative: bool, digits: String, ty: &Type) -> TokenStream {
        let text = if ty.is_number() { format!("{digits}{ty}") } else { digits };
        let mut literal: Literal = text.parse().unwrap_or_else(|_| Literal::u8_unsuffixed(0));
        literal.set_span(self.at);
        if is_negative { rust!(self, -#literal) } else { literal.into_token_stream() }
    }

    fn list(&mut self, items: &Rc<Vec<Value>>, ty: &Type) -> TokenStream {
        let (element, runtime) = (ty.element().unwrap_or(Type::Inferred), self.unit.runtime(self.at));
        let array = Type::Array(element.clone().into(), items.len());
        if let Type::Slice(_, Hold::Lent) = ty {
            let span = self.program.tors.get(self.tor.0 as usize).map(|tor| tor.name.span).unwrap_or_default();
            let table = self.held(&Expr::constant(Value::List(items.clone()), array, span));
            return rust!(self, #table.as_slice());
        }
        let elements = match &items[..] {
            [] => self.typed(rust!(self, []), &array),
            [first, _, _, _, ..] if is_copy(&element) && items.iter().all(|item| is_identical(item, first)) => {
                let first = self.constant(first, &element);
                self.repeat(first, &array)
            }
            _ => {
                let elements: Vec<_> = items.iter().map(|item| self.constant(item, &element)).collect();
                rust!(self, [#(#elements),*])
            }
        };
        match ty {
            Type::Slice(..) => rust!(self, #runtime::List::from(#elements)),
            Type::Buffer(_) => rust!(self, #runtime::__private::Vec::from(#elements)),
            _ => elements,
        }
    }

    /// Whether the place of `expr` lasts as long as the program.
    pub fn is_static(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Const(Value::List(_)))
            && is_const(&expr.ty)
            && !matches!(expr.ty, Type::Slice(..))
    }

    /// A table that is only looked at is not copied to the stack.
    pub fn constant_place(&mut self, value: &Value, ty: &Type) -> TokenStream {
        let (Value::List(items), Type::Array(..) | Type::Record(_), true) = (value, ty, is_const(ty)) else {
            let tokens = self.constant(value, ty);
            return self.enclosed(tokens);
        };
        let lifetime = syn::Lifetime::new("'static", self.at);
        let spelled = self.unit.spell(ty, Position::Signature(Some(&lifetime)), self.at);
        let key = (Rc::as_ptr(items), spelled.to_string());
        let known = self.unit.constants.borrow().names.get(&key).cloned();
        let name = known.unwrap_or_else(|| {
            let (name, literal) = (self.unit.private_name("TABLE"), self.constant(value, ty));
            let (ident, constants) = (Ident::new(&name, self.at), &mut *self.unit.constants.borrow_mut());
            constants.items.extend(rust!(self, const #ident: &#spelled = &#literal;));
            constants.names.insert(key, name.clone());
            constants.lists.push(items.clone());
            name
        });
        let name = Ident::new(&name, self.at);
        rust!(self, (*#name))
    }
}

/// `==`, but that `0.0` and `-0.0` differ.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::List(a), Value::List(b)) => {
            Rc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_identical(a, b))
        }
        _ => a == b,
    }
}
