//! Stores and grids, as globals and plain steps.

use super::Lowerer;
use super::forms::Form;
use super::scope::Scope;
use crate::ir::Expr;
use crate::name::Name;
use crate::syntax::ast;

#[derive(Default)]
pub struct Stores {}

pub fn form(_module: &str, _name: &str) -> Option<Form> {
    None
}

impl Lowerer<'_> {
    /// Takes the items that declare stores, grids, indexes, watches and rules out of the unit's items.
    pub fn declare_stores(&mut self) {}

    /// Runs once the unit's own flows are lowered.
    pub fn finish_stores(&mut self) {}

    /// The value of `expr`, if it reads a store, a grid or a row.
    pub fn store_read(&mut self, _expr: &ast::Expr, _scope: &Scope) -> Option<Expr> {
        None
    }

    pub fn is_store_name(&self, _name: &Name, _scope: &Scope) -> bool {
        false
    }
}
