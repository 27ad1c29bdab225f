//! Sources, and the operators of `std/seq`.

use super::Lowerer;
use super::forms::Form;
use super::scope::Scope;
use crate::ir::{Expr, Type};
use crate::source::Span;
use crate::syntax::ast;

pub fn form(_name: &str) -> Option<Form> {
    None
}

impl Lowerer<'_> {
    /// Lowers `expr` where the source type `ty` is expected.
    pub fn source_value(&mut self, expr: &ast::Expr, ty: &Type, scope: &Scope) -> Expr {
        let value = self.expr(expr, Some(ty), scope);
        self.coerce(value, ty)
    }

    /// `source f(..)`
    pub fn source_of(&mut self, _call: &ast::Call, span: Span, _scope: &Scope) -> Expr {
        self.refuse("KORU340", span, "this cannot be a source", "")
    }
}
