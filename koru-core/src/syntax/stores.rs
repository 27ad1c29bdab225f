//! What stores and grids add to the grammar.

use proc_macro2::Delimiter;

use super::ast::{Expr, Qualified, Type};
use super::{Kind, Parsed, Parser};
use crate::name::Name;
use crate::source::Span;

/// `name: type` or `name: default[type]`. A bare column has no name.
pub struct Column {
    pub name: Option<Name>,
    pub default: Option<Expr>,
    pub ty: ColumnType,
    pub span: Span,
}

pub enum ColumnType {
    /// `char[N]`
    Chars(Expr),
    Other(Type),
}

const HELP: &str = "write `name: i64`, or with a default, `name: 0[i64]`";

impl Parser {
    /// `std/store(name)` is short for `std/store:watch(name)`.
    pub(super) fn module_as_call(&mut self) -> Parsed<Qualified> {
        match self.at_word("std").then(|| self.module()).transpose()? {
            Some(module) if module.is("std/store") && self.at_open(Delimiter::Parenthesis) => {
                Ok(Qualified { name: Name::new("watch", module.span), module: Some(module) })
            }
            _ => self.expected("", ""),
        }
    }

    pub fn columns(&mut self) -> Parsed<Vec<Column>> {
        self.list(true, Parser::column)
    }

    fn column(&mut self) -> Parsed<Column> {
        let start = self.span();
        let name = self.attempt(|parser| parser.name("").and_then(|name| parser.expect(":", "").map(|()| name)));
        let whole = |parser: &mut Parser| {
            let ty = parser.column_type()?;
            if parser.at_column_end() { Ok(ty) } else { parser.expected("", "") }
        };
        // In Rust a type can hold a string, as in `extern "C"`.
        if !matches!(self.token().kind, Kind::Str(_))
            && let Some(ty) = self.attempt(whole)
        {
            return Ok(Column { name, default: None, ty, span: self.since(start) });
        }
        let first = self.at;
        loop {
            if self.at == self.end || self.at_operator(",") {
                self.at = first;
                return self.expected("the type of a column", HELP);
            }
            self.skip();
            let closes = |parser: &mut Parser| {
                parser.skip();
                parser.at_column_end()
            };
            if self.at_open(Delimiter::Bracket) && self.lookahead(closes) {
                break;
            }
        }
        let default = Some(Parser::all(&self.snippet_from(first), Parser::expression)?);
        let ty = self.inside(Delimiter::Bracket, Parser::column_type)?;
        Ok(Column { name, default, ty, span: self.since(start) })
    }

    fn column_type(&mut self) -> Parsed<ColumnType> {
        if self.ahead(1).is_some_and(|next| next.opens(Delimiter::Bracket)) && self.eat_word("char") {
            return self.inside(Delimiter::Bracket, Parser::expression).map(ColumnType::Chars);
        }
        self.ty().map(ColumnType::Other)
    }

    fn at_column_end(&self) -> bool {
        self.at == self.end || self.at_operator(",") || self.at_entry_line()
    }
}
