//! Literals.

use std::rc::Rc;

use super::code::{Term, braces, quoted};
use super::{Emitter, names};
use crate::ir::{Float, Hold, Type, Value};

impl Emitter<'_> {
    /// A constant where Zig knows which type it expects.
    pub(super) fn literal(&mut self, value: &Value, ty: &Type) -> Term {
        match (value, ty) {
            (Value::Text(text), Type::Text(Hold::Owned)) => Term::atom(format!("koru.text({})", quoted(text))),
            (Value::List(items), _) if ty.any(&|part| part.element().is_some() && !matches!(part, Type::Text(_))) => {
                self.table(items, ty)
            }
            _ => Term::prefixed(self.initializer(value, ty)),
        }
    }

    /// A constant that says what its type is.
    pub(super) fn typed_literal(&mut self, value: &Value, ty: &Type) -> Term {
        let literal = self.literal(value, ty);
        let is_table = matches!(value, Value::List(_)) && ty.element().is_some();
        if is_table || matches!(ty, Type::Bool | Type::Text(Hold::Owned)) { literal } else { self.typed(ty, &literal) }
    }

    pub(super) fn typed(&mut self, ty: &Type, term: &Term) -> Term {
        Term::atom(format!("@as({}, {term})", self.ty(ty)))
    }

    /// Arrays and slices are declarations of the file, so that a slice of one outlives every call.
    fn table(&mut self, items: &Rc<Vec<Value>>, ty: &Type) -> Term {
        let key = (Rc::as_ptr(items), self.ty(ty));
        if let Some(name) = self.declarations.tables.get(&key) {
            return Term::atom(name);
        }
        let name = self.declarations.names.fresh("table_of_constants");
        let initializer = self.initializer(&Value::List(items.clone()), ty);
        self.declarations.types.line(format!("const {name}: {} = {initializer};", key.1));
        self.declarations.tables.insert(key, name.clone());
        Term::atom(name)
    }

    /// It calls no function, since Zig allows only a thousand calls in one constant.
    fn initializer(&mut self, value: &Value, ty: &Type) -> String {
        match (value, ty) {
            (Value::Null, Type::Unit) => "{}".into(),
            (Value::Null, _) => "null".into(),
            (_, Type::Optional(inner)) => self.initializer(value, inner),
            (Value::Bool(value), _) => value.to_string(),
            (Value::Int(value), Type::Int(int)) if !int.signed => (*value as u128).to_string(),
            (Value::Int(value), _) => value.to_string(),
            (Value::Float(value), Type::Float(Float::F32)) if !value.is_finite() => {
                format!("@bitCast(@as(u32, {:#x}))", (*value as f32).to_bits())
            }
            (Value::Float(value), _) if !value.is_finite() => format!("@bitCast(@as(u64, {:#x}))", value.to_bits()),
            (Value::Float(value), _) => format!("{value:?}"),
            (Value::Text(text), Type::Text(Hold::Owned)) => {
                format!(".{{ .ptr = {}, .len = {} }}", quoted(text), text.len())
            }
            (Value::Text(text), _) => quoted(text),
            (Value::List(values), Type::Record(record)) => {
                let fields = record.fields.iter().zip(values.iter());
                format!(
                    ".{}",
                    braces(fields.map(|(field, value)| format!(
                        ".{} = {}",
                        names::exact(&field.name),
                        self.initializer(value, &field.ty)
                    )))
                )
            }
            (Value::List(items), _) => self.items_initializer(items, ty),
            (Value::Source(..) | Value::Fragment(_), _) => "{}".into(),
        }
    }

    fn items_initializer(&mut self, items: &[Value], ty: &Type) -> String {
        let item_type = ty.element().unwrap_or(Type::Unit);
        let items: Vec<_> = items.iter().map(|item| self.initializer(item, &item_type)).collect();
        let all_alike = items.len() > 1 && items.iter().all(|item| *item == items[0]);
        match ty {
            Type::Array(..) if all_alike => format!("@splat({})", items[0]),
            Type::Array(..) => format!(".{}", braces(items)),
            Type::Slice(_, Hold::Lent) => format!("&.{}", braces(items)),
            _ => format!(".{{ .ptr = &[_]{}{}, .len = {} }}", self.ty(&item_type), braces(&items), items.len()),
        }
    }
}
