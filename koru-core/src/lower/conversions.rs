//! Implicit conversions, which never lose information.

use super::Lowerer;
use super::scope::Scope;
use crate::ir::{Expr, Field, Float, Hold, Op, Type};
use crate::syntax::ast;

/// Whether the two are one type, where a type that only rustc knows passes for any.
fn alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        _ if a.is_opaque() || b.is_opaque() => true,
        (Type::Array(a, n), Type::Array(b, m)) => n == m && alike(a, b),
        (Type::Slice(a, _), Type::Slice(b, _))
        | (Type::Optional(a), Type::Optional(b))
        | (Type::Source(a), Type::Source(b)) => alike(a, b),
        (Type::Record(a), Type::Record(b)) => {
            a.fields.len() == b.fields.len()
                && a.fields
                    .iter()
                    .all(|field| b.position(&field.name).is_some_and(|at| alike(&field.ty, &b.fields[at].ty)))
        }
        _ => a.same(b),
    }
}

pub fn converts(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Int(from), Type::Int(to)) => to.holds(*from),
        (Type::Float(Float::F32), Type::Float(_)) => true,
        (Type::Array(from, _), Type::Slice(to, Hold::Lent)) => alike(from, to),
        (Type::Optional(_), _) => alike(from, to),
        (_, Type::Optional(inner)) => converts(from, inner),
        _ => alike(from, to),
    }
}

/// The same Koru type, with each text owned.
pub fn owned(ty: &Type) -> Type {
    match ty {
        _ if !ty.any(&|part| *part == Type::LENT_TEXT) => ty.clone(),
        Type::Text(_) => Type::OWNED_TEXT,
        Type::Optional(inner) => Type::Optional(owned(inner).into()),
        Type::Record(record) => {
            Type::record(record.fields.iter().map(|field| Field { ty: owned(&field.ty), ..field.clone() }).collect())
        }
        _ => ty.clone(),
    }
}

/// Whichever of two types holds the other.
pub fn wider(a: &Type, b: &Type) -> Option<Type> {
    match (a, b) {
        (Type::Error, _) | (_, Type::Error) => Some(Type::Error),
        _ if a == b => Some(a.clone()),
        _ if a.is_opaque() || b.is_opaque() => Some(Type::Inferred),
        // Borrowing one side would borrow a temporary.
        _ if converts(b, a) && !b.is_counted() => Some(a.clone()),
        _ if converts(b, a) => Some(owned(a)),
        _ if converts(a, b) => Some(if a.is_counted() { owned(b) } else { b.clone() }),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// Lowers `expr` where a `ty` is expected.
    pub fn value(&mut self, expr: &ast::Expr, ty: &Type, scope: &Scope) -> Expr {
        if matches!(ty, Type::Source(_)) {
            return self.source_value(expr, ty, scope);
        }
        let value = self.expr(expr, Some(ty), scope);
        self.coerce(value, ty)
    }

    pub fn coerce(&mut self, value: Expr, to: &Type) -> Expr {
        let takes_syntax = *to == Type::Error || to.any(&|part| matches!(part, Type::Fragment(_)));
        let value = if takes_syntax { value } else { self.without_syntax(value) };
        let from = &value.ty;
        match to {
            _ if from == to || *from == Type::Error => value,
            Type::Host(host)
                if host.spelling.starts_with('&') && host.spelling.ends_with("str") && *from == Type::OWNED_TEXT =>
            {
                value.converted(&Type::LENT_TEXT)
            }
            _ if to.is_opaque() => value,
            _ if from.is_opaque() => value.unary(Op::Convert, to.clone()),
            _ if !converts(from, to) => {
                let help = advice(from, to);
                self.refuse("TYPE003", value.span, format!("expected `{to}`, found `{from}`"), help)
            }
            Type::Optional(inner) if !matches!(from, Type::Optional(_)) => {
                self.coerce(value, inner).unary(Op::Convert, to.clone())
            }
            _ => value.converted(to),
        }
    }

    /// Lowers operands that convert to one type. One that takes its type from the context gets that of the others.
    pub fn operands(&mut self, written: &[&ast::Expr], want: Option<&Type>, scope: &Scope) -> Vec<Expr> {
        let mut lowered = self.unjoined(written, want, scope);
        if !lowered.iter().all(|operand| matches!(operand.ty, Type::Fragment(_))) {
            lowered = lowered.into_iter().map(|operand| self.without_syntax(operand)).collect();
        }
        let mut ty = lowered.first().map_or(Type::Error, |first| first.ty.clone());
        for operand in &mut lowered {
            match wider(&ty, &operand.ty) {
                Some(wider) => ty = wider,
                None => {
                    let message = format!("`{}` does not go with `{ty}`: neither holds the other", operand.ty);
                    *operand = self.refuse("TYPE003", operand.span, message, advice(&operand.ty, &ty));
                    ty = Type::Error;
                }
            }
        }
        lowered
            .into_iter()
            .map(|operand| if ty == Type::Error { Expr::error(operand.span) } else { self.coerce(operand, &ty) })
            .collect()
    }

    pub fn unjoined(&mut self, written: &[&ast::Expr], want: Option<&Type>, scope: &Scope) -> Vec<Expr> {
        let mut lowered: Vec<Option<Expr>> = Vec::new();
        let mut known: Option<Type> = None;
        for operand in written {
            let firm = (!self.is_flexible(operand, scope)).then(|| self.expr(operand, known.as_ref().or(want), scope));
            if let Some(Expr { ty, .. }) = &firm {
                known = Some(known.map_or(ty.clone(), |known| wider(&known, ty).unwrap_or(known)));
            }
            lowered.push(firm);
        }
        let is_null = |operand: &&ast::Expr| matches!(operand.kind, ast::ExprKind::Null);
        if known.is_none()
            && !want.is_some_and(|ty| ty.is_number() || ty.is_opaque() || matches!(ty, Type::Optional(_)))
        {
            let real = written
                .iter()
                .any(|operand| matches!(self.exact(operand, scope), Some(super::numbers::Exact::Float(..))));
            known = (real || written.iter().any(is_null)).then_some(if real { Type::F64 } else { Type::I64 });
        }
        let lower = |(firm, operand): (Option<Expr>, &&ast::Expr)| {
            firm.unwrap_or_else(|| match known.as_ref() {
                Some(ty) if is_null(operand) && !ty.is_opaque() && !matches!(ty, Type::Optional(_)) => {
                    self.expr(operand, Some(&Type::Optional(ty.clone().into())), scope)
                }
                known => self.expr(operand, known.or(want), scope),
            })
        };
        lowered.into_iter().zip(written).map(lower).collect()
    }
}

fn advice(from: &Type, to: &Type) -> String {
    match (from, to) {
        (Type::Int(_), Type::Int(_)) => {
            format!("convert it with `@as({to}, @intCast(..))`, which checks that it fits, or with `as {to}`")
        }
        (Type::Int(_), Type::Float(_)) => format!("convert it with `@as({to}, @floatFromInt(..))`"),
        (Type::Float(_), Type::Int(_)) => format!("convert it with `@as({to}, @intFromFloat(..))`"),
        (Type::Float(_), Type::Float(_)) => format!("convert it with `@as({to}, @floatCast(..))`"),
        (Type::Bool, Type::Int(_)) => "convert it with `@intFromBool(..)`".into(),
        (Type::Int(_), Type::Bool) => "compare it, as in `n != 0`".into(),
        (Type::Optional(inner), _) if converts(inner, to) => {
            "unwrap it with `.?`, or give a fallback with `orelse`".into()
        }
        _ => format!("write a value of type `{to}`"),
    }
}
