//! Values that are written out: literals, arrays, and the entries of records, seeds and writes.

use proc_macro2::Delimiter;

use super::ast::{Entry, Expr, ExprKind, Type, TypeKind};
use super::{Gap, Kind, Parsed, Parser, Token};
use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::name::Name;

impl Parser {
    /// A literal, with its `[type]` and its `<state>`.
    pub(super) fn literal(&mut self, kind: ExprKind) -> Parsed<Expr> {
        let start = self.skip().span();
        let mut value = self.node(kind, start);
        let suffix = if let ExprKind::Number(number) = &value.kind { number.suffix() } else { "" };
        let scalar = |parser: &mut Parser| {
            parser
                .inside(Delimiter::Bracket, |parser| parser.name(""))
                .and_then(|name| if ir::Type::scalar(&name.key).is_some() { Ok(name) } else { parser.expected("", "") })
        };
        let ty = if ir::Type::scalar(suffix).is_some() { Some(Name::new(suffix, start)) } else { self.attempt(scalar) };
        if let Some(name) = ty {
            let ty = Type { span: name.span, kind: TypeKind::Named(name), states: None };
            value = self.node(ExprKind::Typed(value.into(), ty.into()), start);
        }
        if self.peek().is_some_and(|token| token.gap != Gap::Space)
            && let Some(mut states) = self.attempt(Parser::states)
        {
            match states.members.pop().filter(|state| states.members.is_empty() && !state.issues && !state.consumes) {
                Some(state) => value = self.node(ExprKind::Stated(value.into(), state.name), start),
                None => {
                    let help = "write one state without `!`, as in `20.5<celsius>`";
                    return Err(Diagnostic::error(
                        "KORU033",
                        self.since(start),
                        "a literal can only have a plain state",
                        help,
                    )
                    .into());
                }
            }
        }
        Ok(value)
    }

    pub(super) fn array(&mut self) -> Parsed<ExprKind> {
        let start = self.span();
        // Decided without reading the brackets, so that nested ones are not read twice at every level.
        let starts_type = |parser: &mut Parser| {
            while parser.at_open(Delimiter::Bracket) {
                parser.skip();
            }
            let starts =
                |next: &Token| matches!(next.kind, Kind::Word | Kind::Open(Delimiter::Brace) | Kind::Punct('?'));
            parser.peek().is_some_and(|next| next.gap != Gap::Space && starts(next))
                && !parser.at_word("as")
                && !parser.at_word("else")
                && !parser.at_binary_operator()
        };
        let typed = |parser: &mut Parser| {
            parser.ty().and_then(|ty| if parser.at_open(Delimiter::Brace) { Ok(ty) } else { parser.expected("", "") })
        };
        if let Some(ty) = if self.lookahead(starts_type) { self.attempt(typed) } else { None } {
            let elements = self.inside(Delimiter::Brace, |parser| parser.list(false, Parser::operation))?;
            return Ok(ExprKind::Typed(self.node(ExprKind::Array(elements), start).into(), ty.into()));
        }
        self.inside(Delimiter::Bracket, |parser| {
            if parser.peek().is_none() {
                return Ok(ExprKind::Array(Vec::new()));
            }
            let first = parser.operation()?;
            if parser.eat(";") {
                return Ok(ExprKind::Repeat(first.into(), parser.operation()?.into()));
            }
            if parser.peek().is_some() {
                parser.expect(",", "separate the elements with commas")?;
            }
            Ok(ExprKind::Array(std::iter::once(first).chain(parser.list(false, Parser::operation)?).collect()))
        })
    }

    /// The inside of `.{ 1, 2 }` or `.{ .a = 1 }`.
    pub(super) fn anonymous(&mut self) -> Parsed<ExprKind> {
        if !self.at_operator(".") || !self.ahead(1).is_some_and(|next| next.kind == Kind::Word) {
            return self.list(false, Parser::operation).map(ExprKind::Array);
        }
        let entry = |parser: &mut Parser| {
            parser.expect(".", "write `.field = value`")?;
            let name = parser.new_name("the name of a field")?;
            parser.expect("=", "write `.field = value`")?;
            Ok(Entry { place: Some(Expr { span: name.span, kind: ExprKind::Name(name) }), value: parser.operation()? })
        };
        self.list(true, entry).map(ExprKind::Record)
    }

    /// The inside of a `const`, a seed or a write.
    pub fn entries(&mut self) -> Parsed<Vec<Entry>> {
        self.entries_of(Parser::expression)
    }

    pub(super) fn entries_of(&mut self, value: fn(&mut Parser) -> Parsed<Expr>) -> Parsed<Vec<Entry>> {
        self.list(true, |parser| {
            let place = if parser.lookahead(Parser::at_place) { Some(parser.place(value)?) } else { None };
            Ok(Entry { place, value: value(parser)? })
        })
    }

    fn at_place(&mut self) -> bool {
        while self.name("").is_ok() {
            while self.at_open(Delimiter::Bracket) {
                self.skip();
            }
            if !self.eat(".") {
                return self.at_operator(":");
            }
        }
        false
    }

    /// A place and its colon. `index` reads what stands in its brackets.
    fn place(&mut self, index: fn(&mut Parser) -> Parsed<Expr>) -> Parsed<Expr> {
        let (start, depth) = (self.span(), self.depth);
        let mut place = Expr { kind: ExprKind::Name(self.new_name("a name")?), span: self.since(start) };
        while !self.eat(":") {
            self.descend()?;
            let kind = if self.eat(".") {
                ExprKind::Field(place.into(), self.name("the name of a field")?)
            } else {
                ExprKind::Index(place.into(), self.inside(Delimiter::Bracket, |parser| parser.list(false, index))?)
            };
            place = self.node(kind, start);
        }
        self.depth = depth;
        Ok(place)
    }

    /// Whether the braces here hold what a file would read as a record.
    pub(super) fn at_record(&mut self) -> bool {
        let is_entry = |parser: &mut Parser| {
            parser.lookahead(Parser::at_place) || {
                let mut named = parser.name("").is_ok();
                while named && parser.eat(".") {
                    named = parser.name("").is_ok_and(|name| !name.is("await"));
                }
                named
                    && (parser.peek().is_none_or(|next| next.starts_line && next.kind == Kind::Word)
                        || parser.at_operator(","))
            }
        };
        Parser::all(&self.lookahead(Parser::skip).interior(), |parser| {
            let found = is_entry(parser);
            parser.at = parser.end;
            Ok(found)
        })
        .unwrap_or(false)
    }
}
