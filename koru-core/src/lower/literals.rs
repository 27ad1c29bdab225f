//! Records, arrays, and values with a written type.

use super::Lowerer;
use super::conversions::owned;
use super::scope::Scope;
use crate::diagnostic::{listed, nearest};
use crate::ir::{self, Expr, Field, Op, Record, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, TypeKind};

/// A literal whose parts are all constants is one constant.
fn gathered(op: Op, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
    let is_constant = |operand: &Expr| {
        !operand.any(&mut |part| !matches!(part.kind, ir::ExprKind::Const(_) | ir::ExprKind::Op(Op::Convert, _)))
    };
    if ty == Type::Error {
        return Expr::error(span);
    }
    let constant = operands.iter().all(is_constant);
    let literal = Expr::op(op, operands, ty, span);
    match constant.then(|| ir::evaluate(&literal, &|_| None)) {
        Some(Ok(value)) => Expr::constant(value, literal.ty, span),
        _ => literal,
    }
}

impl Lowerer<'_> {
    pub fn typed(&mut self, value: &ast::Expr, ty: &ast::Type, scope: &Scope) -> Expr {
        let ty = match (&ty.kind, &value.kind) {
            (TypeKind::Array(None, element), ExprKind::Array(elements)) => {
                let element = self.ty(element, scope);
                Type::Array(self.as_element(&element).into(), elements.len())
            }
            _ => self.ty(ty, scope),
        };
        let value = self.value(value, &ty, scope);
        if value.ty == ty || ty == Type::Error { value } else { value.unary(Op::Convert, ty) }
    }

    /// Lowers the value of an argument or an entry. A hyphenated name there is a pun, even if only Rust knows it.
    pub fn punned(&mut self, value: &ast::Expr, is_pun: bool, ty: &Type, scope: &Scope) -> Expr {
        self.value(if is_pun { value.joined() } else { value }, ty, scope)
    }

    /// The field that `entry` gives a value.
    fn entry_name(&mut self, entry: &ast::Entry) -> Option<Name> {
        let name = entry.place.as_ref().map_or(entry.value.pun(), ast::Expr::name).cloned();
        if name.is_none() {
            let span = entry.place.as_ref().unwrap_or(&entry.value).span;
            self.error("PARSE006", span, "this entry does not name a field", "write `field: value`");
        }
        name
    }

    pub fn record(&mut self, entries: &[ast::Entry], want: Option<&Type>, span: Span, scope: &Scope) -> Expr {
        let wanted = if let Some(Type::Record(record)) = want { Some(record) } else { None };
        if let [ast::Entry { place: None, value }] = entries
            && !wanted.is_some_and(|record| {
                value.pun().is_some_and(|name| {
                    record.position(name).is_some()
                        || record.fields.len() == 1
                            && scope.find(&name.key).is_none_or(|binding| !matches!(binding.value.ty, Type::Record(_)))
                })
            })
        {
            return self.expr(value, want, scope);
        }
        match wanted {
            Some(record) => self.expected_record(entries, record, span, scope),
            None => self.free_record(entries, span, scope),
        }
    }

    /// A record whose entries give its fields their types.
    pub fn free_record(&mut self, entries: &[ast::Entry], span: Span, scope: &Scope) -> Expr {
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        for entry in entries {
            let Some(name) = self.entry_name(entry) else { return Expr::error(span) };
            let value = self.expr(if entry.place.is_none() { entry.value.joined() } else { &entry.value }, None, scope);
            let ty = owned(&value.ty);
            self.state.field_names.insert(name.key.clone());
            values.push(self.coerce(value, &ty));
            fields.push(Field::new(name, ty));
        }
        self.check_distinct("field", fields.iter().map(|field| &field.name));
        gathered(Op::Record((0..fields.len()).collect()), values, self.bounded(Type::record(fields), span), span)
    }

    pub fn expected_record(
        &mut self,
        entries: &[ast::Entry],
        record: &std::rc::Rc<Record>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let (mut places, mut values, mut faulty) = (Vec::new(), Vec::new(), false);
        let names = record.fields.iter().map(|field| &field.name);
        for entry in entries {
            let name = self.entry_name(entry);
            match name.as_ref().map(|name| (name, record.position(name))) {
                Some((name, Some(place))) if places.contains(&place) => self.error(
                    "PARSE009",
                    name.span,
                    format!("the field `{name}` is given twice"),
                    "remove one of them",
                ),
                Some((_, Some(place))) => {
                    places.push(place);
                    values.push(self.punned(&entry.value, entry.place.is_none(), &record.fields[place].ty, scope));
                    continue;
                }
                Some((name, None)) => {
                    let help = nearest(&name.text, names.clone(), format!("the fields are {}", listed(names.clone())));
                    self.error("KORU081", name.span, format!("this record has no field `{name}`"), help);
                }
                None => {}
            }
            faulty = true;
        }
        let missing: Vec<_> =
            names.enumerate().filter(|(place, _)| !places.contains(place)).map(|(_, name)| name).collect();
        match missing.first() {
            _ if faulty => Expr::error(span),
            Some(first) => self.refuse(
                "KORU080",
                span,
                format!("this record lacks {}", listed(&missing)),
                format!("add `{first}: value`"),
            ),
            None => gathered(Op::Record(places), values, Type::Record(record.clone()), span),
        }
    }

    fn elements(&mut self, written: &[&ast::Expr], want: Option<&Type>, scope: &Scope) -> (Vec<Expr>, Option<Type>) {
        match want {
            Some(Type::Array(element, _) | Type::Slice(element, _) | Type::Source(element)) if !element.is_opaque() => {
                (written.iter().map(|value| self.value(value, element, scope)).collect(), Some((**element).clone()))
            }
            Some(ty) if ty.has_host() => (
                written.iter().map(|value| self.expr(value, Some(&Type::Inferred), scope)).collect(),
                Some(Type::Inferred),
            ),
            _ => {
                let values = self.operands(written, None, scope);
                let ty = values.first().map(|first| self.as_element(&first.ty));
                (values.into_iter().map(|value| self.coerce(value, ty.as_ref().unwrap_or(&Type::Error))).collect(), ty)
            }
        }
    }

    pub fn array(&mut self, written: &[ast::Expr], want: Option<&Type>, span: Span, scope: &Scope) -> Expr {
        match (self.elements(&written.iter().collect::<Vec<_>>(), want, scope), want) {
            ((values, _), Some(ty @ Type::Record(_))) if values.is_empty() && ty.same(&Type::record(Vec::new())) => {
                gathered(Op::Record(Vec::new()), values, ty.clone(), span)
            }
            ((values, Some(element)), _) => {
                let ty = self.array_type(element, values.len(), span);
                gathered(Op::Array, values, ty, span)
            }
            ((_, None), _) => {
                self.refuse("TYPE003", span, "this empty array has no type", "give it one, as in `[_]i64{}`")
            }
        }
    }

    pub fn repeat(
        &mut self,
        element: &ast::Expr,
        length: &ast::Expr,
        want: Option<&Type>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let (values, element) = self.elements(&[element], want, scope);
        if scope.in_rust && self.exact(length, scope).is_none() {
            let count = self.expr(length, Some(&Type::USIZE), scope);
            if count.has_host() {
                return self.rust_repeat(values.into_iter().chain([count]).collect(), span);
            }
        }
        match element.zip(self.length(length, scope)) {
            Some((element, length)) => Expr::op(Op::Repeat, values, self.array_type(element, length, span), span),
            None => Expr::error(span),
        }
    }
}
