//! Prefix and binary operators, and `as`.

use super::Lowerer;
use super::conversions::{owned, wider};
use super::scope::Scope;
use crate::ir::{Comparison, Expr, ExprKind, Hold, Op, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, Binary, Unary};

/// The operation, if its operands and its result are numbers.
pub fn arithmetic(op: Binary) -> Option<Op> {
    Some(match op {
        Binary::Add => Op::Add,
        Binary::Sub => Op::Sub,
        Binary::Mul => Op::Mul,
        Binary::Div => Op::Div,
        Binary::Rem => Op::Rem,
        Binary::WrapAdd => Op::WrapAdd,
        Binary::WrapSub => Op::WrapSub,
        Binary::WrapMul => Op::WrapMul,
        Binary::Shl => Op::Shl,
        Binary::Shr => Op::Shr,
        Binary::BitAnd => Op::BitAnd,
        Binary::BitXor => Op::BitXor,
        Binary::BitOr => Op::BitOr,
        Binary::Concat | Binary::OrElse | Binary::Compare(_) | Binary::And | Binary::Or => return None,
    })
}

/// The types that an operation takes.
#[derive(Clone, Copy)]
pub enum Takes {
    Numbers,
    Integers,
    Floats,
    /// Integers or booleans.
    Bits,
}

impl Lowerer<'_> {
    /// Reports `operand` unless `takes` admits it.
    pub fn admitted(&mut self, operand: Expr, takes: Takes) -> Expr {
        let operand = self.without_syntax(operand);
        let (what, fits) = match (takes, &operand.ty) {
            (Takes::Numbers, ty) => ("a number", ty.is_number()),
            (Takes::Integers, ty) => ("an integer", matches!(ty, Type::Int(_))),
            (Takes::Floats, ty) => ("a float", matches!(ty, Type::Float(_))),
            (Takes::Bits, ty) => ("an integer or a `bool`", matches!(ty, Type::Int(_) | Type::Bool)),
        };
        let help = match &operand.ty {
            ty if fits || ty.is_opaque() => return operand,
            Type::Text(_) => "join strings with `++`",
            Type::Optional(_) => "unwrap it with `.?`, or give a fallback with `orelse`",
            Type::Bool => "turn it into a number with `@intFromBool(..)`",
            Type::Int(_) => "convert it with `@as(f64, @floatFromInt(..))`",
            Type::Float(_) => "convert it with `@as(i64, @intFromFloat(..))`",
            _ => "take a field or an element of it",
        };
        self.refuse("TYPE003", operand.span, format!("expected {what}, found `{}`", operand.ty), help)
    }

    /// An operation whose operands and result have one type.
    pub fn uniform(
        &mut self,
        op: Op,
        written: &[&ast::Expr],
        takes: Takes,
        want: Option<&Type>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let mut operands = self.operands(written, want, scope).into_iter();
        let Some(first) = operands.next() else { return Expr::error(span) };
        let first = self.admitted(first, takes);
        let combine = |left: Expr, right: Expr| {
            let ty = wider(&left.ty, &right.ty).filter(|ty| !matches!(ty, Type::Host(_))).unwrap_or(Type::Inferred);
            Expr::op(op.clone(), vec![left, right], ty, span)
        };
        match first.ty {
            Type::Error => first,
            Type::Host(_) if written.len() == 1 => Expr::op(op, vec![first], Type::Inferred, span),
            _ if written.len() == 1 => Expr { span, ..first.clone().unary(op, first.ty) },
            _ => operands.fold(first, combine),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: &ast::Expr, want: Option<&Type>, span: Span, scope: &Scope) -> Expr {
        match op {
            Unary::Neg => match self.uniform(Op::Neg, &[operand], Takes::Numbers, want, span, scope) {
                Expr { ty: Type::Int(int), .. } if !int.signed => self.refuse(
                    "TYPE003",
                    span,
                    format!("`{int}` is unsigned, so this cannot be negated"),
                    "convert it to a signed type first, or write `0 -% n` to wrap",
                ),
                negated => negated,
            },
            Unary::Complement => self.uniform(Op::Not, &[operand], Takes::Integers, want, span, scope),
            Unary::Not if scope.in_rust => self.uniform(Op::Not, &[operand], Takes::Bits, want, span, scope),
            Unary::Not => Expr { span, ..self.value(operand, &Type::Bool, scope).unary(Op::Not, Type::Bool) },
            Unary::Borrow => {
                let for_rust = want.is_some_and(Type::is_opaque);
                let value = self.expr(operand, want, scope);
                match value.ty.clone() {
                    Type::Array(element, _) if !for_rust => {
                        Expr { span, ..value.converted(&Type::Slice(element, Hold::Lent)) }
                    }
                    Type::Error => value,
                    Type::Slice(..) | Type::Text(Hold::Lent)
                        if !for_rust || matches!(value.kind, ExprKind::Op(Op::Slice, _)) =>
                    {
                        value
                    }
                    _ if scope.in_rust => self.rust_borrow(value, span),
                    ty => self.refuse(
                        "TYPE003",
                        span,
                        format!("`&` needs an array, found `{ty}`"),
                        "remove the `&`; values are passed as they are",
                    ),
                }
            }
        }
    }

    pub fn binary(
        &mut self,
        op: Binary,
        [left, right]: [&ast::Expr; 2],
        want: Option<&Type>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let both = |this: &mut Self, op, ty: Type| {
            let operands = vec![this.value(left, &ty, scope), this.value(right, &ty, scope)];
            Expr::op(op, operands, ty, span)
        };
        match (op, arithmetic(op)) {
            (Binary::Shl | Binary::Shr, Some(op)) => {
                let (value, count) = (self.expr(left, want, scope), self.expr(right, None, scope));
                let operands = vec![self.admitted(value, Takes::Integers), self.admitted(count, Takes::Integers)];
                let ty = if matches!(operands[0].ty, Type::Host(_)) { Type::Inferred } else { operands[0].ty.clone() };
                Expr::op(op, operands, ty, span)
            }
            (Binary::BitAnd | Binary::BitOr | Binary::BitXor, Some(op)) => {
                self.uniform(op, &[left, right], Takes::Bits, want, span, scope)
            }
            (Binary::WrapAdd | Binary::WrapSub | Binary::WrapMul, Some(op)) => {
                self.uniform(op, &[left, right], Takes::Integers, want, span, scope)
            }
            (_, Some(op)) => self.uniform(op, &[left, right], Takes::Numbers, want, span, scope),
            (Binary::And, _) => both(self, Op::And, Type::Bool),
            (Binary::Or, _) => both(self, Op::Or, Type::Bool),
            (Binary::Compare(comparison), _) => self.comparison(comparison, [left, right], span, scope),
            (Binary::OrElse, _) => self.or_else(left, right, span, scope),
            _ => Expr { ty: Type::OWNED_TEXT, ..both(self, Op::Concat, Type::LENT_TEXT) },
        }
    }

    fn comparison(&mut self, comparison: Comparison, written: [&ast::Expr; 2], span: Span, scope: &Scope) -> Expr {
        let mut operands = self.unjoined(&written, None, scope);
        let (a, b) = (operands[0].ty.clone(), operands[1].ty.clone());
        let equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
        let with_null = operands.iter().any(|operand| matches!(operand.kind, ExprKind::Const(Value::Null)));
        let is_simple = |ty: &Type| ty.is_scalar() || matches!(ty, Type::Text(_)) || ty.is_opaque();
        match (&a, &b, wider(&a, &b)) {
            (Type::Int(_), Type::Int(_), None) | (Type::Text(_), Type::Text(_), _) if equality || a.is_number() => {}
            (_, _, Some(ty))
                if ty.is_opaque()
                    || ty.is_number()
                    || equality
                        && (with_null
                            || is_simple(ty.inner().filter(|_| matches!(ty, Type::Optional(_))).unwrap_or(&ty))) =>
            {
                operands = operands.into_iter().map(|operand| self.coerce(operand, &ty)).collect();
            }
            _ => {
                let help = if a.is_number() && b.is_number() {
                    "convert one side, as in `@as(f64, @floatFromInt(n))`"
                } else {
                    "numbers have an order; `==` and `!=` also take booleans, strings and `null`"
                };
                return self.refuse(
                    "TYPE003",
                    span,
                    format!("`{}` cannot compare `{a}` with `{b}`", comparison.symbol()),
                    help,
                );
            }
        }
        Expr::op(Op::Compare(comparison), operands, Type::Bool, span)
    }

    fn or_else(&mut self, left: &ast::Expr, right: &ast::Expr, span: Span, scope: &Scope) -> Expr {
        let mut optional = self.expr(left, None, scope);
        let content = self.content(&optional, "`orelse`");
        let fallback = self.expr(
            right,
            Some(if matches!(right.kind, ast::ExprKind::Null) { &optional.ty } else { &content }),
            scope,
        );
        let content = match &fallback.ty {
            Type::Optional(inner) if optional.ty.is_opaque() => {
                optional = self.coerce(optional, &fallback.ty);
                (**inner).clone()
            }
            _ => content,
        };
        let content = if fallback.ty.is_counted() { owned(&content) } else { content };
        if !optional.ty.is_opaque() {
            optional = self.coerce(optional, &Type::Optional(content.clone().into()));
        }
        let ty = if matches!(fallback.ty, Type::Optional(_)) { optional.ty.clone() } else { content };
        Expr::op(Op::OrElse, vec![optional, self.coerce(fallback, &ty)], ty, span)
    }

    pub fn cast(&mut self, value: &ast::Expr, ty: &ast::Type, span: Span, scope: &Scope) -> Expr {
        let to = self.ty(ty, scope);
        let is_wide = matches!(self.exact(value, scope), Some(super::numbers::Exact::Int(value)) if i64::try_from(value).is_err());
        let value = self.expr(value, is_wide.then_some(&to), scope);
        let fits = value.ty.is_number() && to.is_number() || value.ty == Type::Bool && matches!(to, Type::Int(_));
        if !fits && !value.ty.is_opaque() && !to.is_opaque() {
            return self.refuse(
                "TYPE003",
                span,
                format!("`{}` cannot be cast to `{to}`", value.ty),
                "`as` goes between numbers, or from `bool` to an integer",
            );
        }
        Expr::op(Op::Cast, vec![value], to, span)
    }
}
