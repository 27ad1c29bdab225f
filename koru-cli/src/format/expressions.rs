//! Plans the spaces around operators and colons. Those at brackets and commas need no tree, and are the writer's.

use koru_core::source::Span;
use koru_core::syntax::Kind;
use koru_core::syntax::ast::{Arg, Entry, Expr, ExprKind, Field, Type, TypeKind};
use proc_macro2::Delimiter;

use super::plan::{Inside, Planner};

impl Planner<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Number(_)
            | ExprKind::Char(_)
            | ExprKind::Str(..)
            | ExprKind::Bool(_)
            | ExprKind::Null
            | ExprKind::Name(_) => {}
            ExprKind::Typed(inner, _)
            | ExprKind::Stated(inner, _)
            | ExprKind::Cast(inner, _)
            | ExprKind::Unary(_, inner)
            | ExprKind::Field(inner, _)
            | ExprKind::Unwrap(inner)
            | ExprKind::Hyphenated(inner, ..) => self.expression(inner),
            ExprKind::Builtin(_, operands) | ExprKind::Array(operands) => self.all(operands),
            ExprKind::If(operands) => self.all(&**operands),
            ExprKind::Index(items, indices) => self.all(indices.iter().chain([&**items])),
            ExprKind::Slice(items, start, end) => self.all(end.iter().chain([items, start]).map(|part| &**part)),
            ExprKind::Repeat(start, end) | ExprKind::Range { start, end, .. } => self.all([&**start, &**end]),
            ExprKind::Binary(_, left, right) => {
                self.infix(left.span, right.span);
                self.all([&**left, &**right]);
            }
            ExprKind::Lambda(element, value) => {
                self.infix(element.span, value.span);
                self.expression(value);
            }
            ExprKind::Record(entries) => self.entries(entries),
            ExprKind::Source(call) => self.call(call),
            ExprKind::Quote(..) | ExprKind::Call(..) | ExprKind::Rust(_) => self.keep(expr.span),
        }
    }

    fn all<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) {
        operands.into_iter().for_each(|operand| self.expression(operand));
    }

    /// Spaces the operator between two operands, whose spans may leave out their parentheses.
    fn infix(&mut self, left: Span, right: Span) {
        let between = self.after(left)..self.first(right);
        let is_operator = |&at: &usize| matches!(self.tokens[at].kind, Kind::Punct(_) | Kind::Word);
        let operator: Vec<usize> = between.filter(is_operator).collect();
        if let Some(&first) = operator.first() {
            self.spaced(first, operator.len());
        }
    }

    /// `open` is the token after the callee, which is a parenthesis if there is an argument list.
    pub(super) fn arguments(&mut self, open: usize, args: &[Arg]) {
        if self.tokens[open].opens(Delimiter::Parenthesis) {
            self.marks[open].space = Some(false);
        }
        for arg in args {
            arg.label.iter().for_each(|label| self.colon(self.after(label.span)));
            self.expression(&arg.value);
        }
    }

    pub(super) fn entries(&mut self, entries: &[Entry]) {
        for Entry { place, value } in entries {
            if let Some(place) = place {
                self.colon(self.after(place.span));
                self.expression(place);
            }
            self.expression(value);
        }
    }

    pub(super) fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            self.colon(self.after(field.name.span));
            self.ty(&field.ty);
            if let Some(default) = &field.default {
                self.infix(field.ty.span, default.span);
                self.expression(default);
            }
        }
    }

    /// A type after `->`.
    pub(super) fn result(&mut self, ty: &Type) {
        let arrow = self.first(ty.span) - 2;
        if self.spells(arrow, "->") {
            self.spaced(arrow, 2);
        }
        self.ty(ty);
    }

    pub(super) fn ty(&mut self, ty: &Type) {
        match &ty.kind {
            TypeKind::Named(_) | TypeKind::Handle(_) => {}
            TypeKind::Optional(inner)
            | TypeKind::Slice(inner)
            | TypeKind::Array(_, inner)
            | TypeKind::Source(inner) => {
                self.ty(inner);
            }
            TypeKind::Record(fields) => self.fields(fields),
            TypeKind::Rust(_) => self.keep(ty.span),
        }
    }

    pub(super) fn colon(&mut self, at: usize) {
        if self.tokens[at].is_punct(':') {
            (self.marks[at].space, self.marks[at + 1].space) = (Some(false), Some(true));
        }
    }

    /// Keeps what stands in each pair of brackets in `span`.
    pub(super) fn keep(&mut self, span: Span) {
        let (mut at, end) = (self.first(span), self.after(span));
        while at < end {
            if matches!(self.tokens[at].kind, Kind::Open(_)) {
                self.marks[at].inside = Inside::Kept;
                at = self.tokens[at].partner;
            }
            at += 1;
        }
    }
}
