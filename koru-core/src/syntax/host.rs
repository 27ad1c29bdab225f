//! What Rust adds to Koru's expressions. Where Koru has no reading, the tokens go to rustc as they are.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::ast::{Callee, Expr, ExprKind, Part};
use super::{Kind, Parsed, Parser, Snippet};

/// Words that start a Rust expression which Koru does not read.
const RUST_ONLY: [&str; 9] = ["move", "async", "match", "unsafe", "loop", "while", "const", "return", "static"];

impl Parser {
    fn plain(&self, start: usize) -> Part {
        Part::Plain(self.snippet_from(start).to_rust())
    }

    fn code(&self, start: usize) -> Part {
        Part::Code(self.snippet_from(start).to_rust())
    }

    /// A macro call, or a path of several names that ends in a tor's.
    pub(super) fn rust_callee(&mut self) -> Parsed<Callee> {
        let start = self.at;
        self.eat("::");
        let mut last = self.at;
        let mut name = self.dotted("")?;
        while self.eat("::") {
            last = self.at;
            name = self.dotted("")?;
        }
        if self.at_macro_call() {
            self.at += 1;
            self.skip();
            return Ok(Callee::Rust(self.snippet_from(start)));
        }
        if last == start || !self.in_rust() {
            return self.expected("", "");
        }
        let mut path = Snippet { tokens: self.tokens.clone(), range: start..last }.to_rust();
        path.extend([TokenTree::Ident(crate::emit::rust_ident(&name.key, Snippet::rust_span(&self.tokens, last)))]);
        Ok(Callee::Path(path, name))
    }

    fn at_macro_call(&self) -> bool {
        self.in_rust() && self.at_operator("!") && self.ahead(1).is_some_and(|next| matches!(next.kind, Kind::Open(_)))
    }

    /// `&mut x` and `*x`.
    pub(super) fn rust_prefixed(&mut self) -> Parsed<Option<Expr>> {
        let (start, span) = (self.at, self.span());
        let borrows = self.peek().is_some_and(|token| token.is_punct('&'))
            && self.ahead(1).is_some_and(|next| next.is_word("mut"));
        if !self.in_rust() || !(borrows || self.at_operator("*")) {
            return Ok(None);
        }
        self.at += 1 + usize::from(borrows);
        let parts = vec![self.plain(start), Part::Place(self.nested(Parser::prefixed)?.into())];
        Ok(Some(self.node(ExprKind::Rust(parts), span)))
    }

    pub(super) fn at_rust_postfix(&mut self) -> bool {
        let member = |parser: &mut Parser| {
            // A dot with no name after it is being typed. rustc reports it, and an editor completes it.
            parser.eat(".")
                && (!parser.at_name() || parser.at_word("await") || {
                    parser.at += 1;
                    parser.at_operator("::") || parser.at_open(Delimiter::Parenthesis) && !parser.token().starts_line
                })
        };
        self.in_rust() && (self.at_operator("?") || self.lookahead(member))
    }

    /// `?`, `.await`, a tuple's field or a method call.
    pub(super) fn rust_postfix(&mut self, value: Expr) -> Parsed<ExprKind> {
        let start = self.at;
        self.at += 1;
        if self.tokens.list[start].is_punct('?') {
            return Ok(ExprKind::Rust(vec![Part::Try(value.into(), self.tokens.list[start].span)]));
        }
        if self.eat_word("await") {
            return Ok(ExprKind::Rust(vec![Part::Value(value.into()), self.code(start)]));
        }
        let is_method = self.at_name();
        self.at += usize::from(is_method || self.peek().is_some_and(|token| matches!(token.kind, Kind::Number(_))));
        if self.eat("::") {
            self.angles()?;
        }
        let is_unfinished = self.at == start + 1;
        let mut parts = vec![Part::Place(value.into()), self.plain(start)];
        if is_unfinished {
            // With a name, rustc gives one error, and lists the fields.
            parts.push(Part::Plain(quote::quote_spanned!(Snippet::rust_span(&self.tokens, start)=> _unfinished)));
        }
        if is_method && self.at_open(Delimiter::Parenthesis) {
            parts.push(self.rust_list(false)?);
        }
        Ok(ExprKind::Rust(parts))
    }

    pub(super) fn rust_subscript(&mut self, value: Expr) -> ExprKind {
        ExprKind::Rust(vec![Part::Place(value.into()), Part::Code(self.skip().to_rust())])
    }

    /// A path, a macro call, a struct literal, a tuple, a block, a closure, or a literal that only Rust has.
    pub(super) fn rust_primary(&mut self) -> Parsed<Option<ExprKind>> {
        let start = self.at;
        if !self.in_rust() {
            return Ok(None);
        }
        let parts = match self.token().kind.clone() {
            Kind::Open(Delimiter::Brace) if self.at_record() => return Ok(None),
            Kind::Open(Delimiter::None) if self.at_arithmetic() => {
                return Ok(Some(self.inside(Delimiter::None, Parser::expression)?.kind));
            }
            Kind::Open(Delimiter::Brace | Delimiter::None) | Kind::Foreign => vec![Part::Code(self.skip().to_rust())],
            Kind::Open(Delimiter::Parenthesis) => match self.rust_list(false)? {
                Part::Group(_, _, mut parts) if matches!(parts[..], [Part::Value(_)]) => {
                    return Ok(parts
                        .pop()
                        .and_then(|part| if let Part::Value(inner) = part { Some(inner.kind) } else { None }));
                }
                group => vec![group],
            },
            Kind::Punct('|') | Kind::Word if !self.outside && self.at_rust_only() => {
                self.skip_to_comma();
                vec![self.code(start)]
            }
            Kind::Word | Kind::Punct('<' | ':') => {
                let Some(()) = self.attempt(Parser::rust_path) else { return Ok(None) };
                let is_struct = self.tokens.list[self.at - 1].text.starts_with(|c: char| c.is_uppercase() || c == '>');
                if self.at_macro_call() && !self.tokens.list[start].is_word("if") {
                    self.at += 1;
                    self.skip();
                    vec![self.code(start)]
                } else if is_struct && self.at_open(Delimiter::Brace) && !self.token().starts_line {
                    vec![self.plain(start), self.rust_list(true)?]
                } else if self.at > start + 1 {
                    vec![self.plain(start)]
                } else {
                    self.at = start;
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(ExprKind::Rust(parts)))
    }

    /// Whether a macro has substituted plain arithmetic here, which Koru reads as Rust does and can fold.
    fn at_arithmetic(&mut self) -> bool {
        self.lookahead(|parser| {
            parser.skip().list().iter().all(|token| {
                matches!(
                    token.kind,
                    Kind::Number(_)
                        | Kind::Punct('+' | '-' | '*' | '/' | '%')
                        | Kind::Close
                        | Kind::Open(Delimiter::None)
                )
            })
        })
    }

    fn rust_path(&mut self) -> Parsed<()> {
        self.eat("::");
        loop {
            match self.peek().map(|token| &token.kind) {
                Some(Kind::Word) => self.at += 1,
                Some(Kind::Punct('<')) => _ = self.angles()?,
                _ => return self.expected("a name", ""),
            }
            if !self.eat("::") {
                return Ok(());
            }
        }
    }

    fn at_rust_only(&self) -> bool {
        let goes_on = self
            .ahead(1)
            .is_some_and(|next| matches!(next.kind, Kind::Word | Kind::Open(Delimiter::Brace) | Kind::Punct('|')));
        let operator = self.ahead(1).is_some_and(|next| matches!(&*next.text, "and" | "or" | "orelse" | "else" | "as"));
        self.token().is_punct('|') || goes_on && !operator && RUST_ONLY.contains(&&*self.token().text)
    }

    /// Steps over one Rust argument.
    fn skip_to_comma(&mut self) {
        while self.eat_word("move") || self.eat_word("async") {}
        if self.eat_punct('|') {
            while self.at < self.end && !self.eat_punct('|') {
                self.skip();
            }
        }
        while self.at < self.end && !self.at_operator(",") {
            if self.eat("::") {
                if self.at_operator("<") {
                    self.attempt(Parser::angles);
                }
            } else {
                self.skip();
            }
        }
    }

    /// The arguments, elements or named fields in the brackets here. Each is Koru if it can be, and else Rust.
    pub(super) fn rust_list(&mut self, named: bool) -> Parsed<Part> {
        let Kind::Open(delimiter) = self.token().kind else { return self.expected("`(`", "") };
        let span = Snippet::rust_span(&self.tokens, self.at);
        if !self.in_rust() {
            self.skip();
            return Ok(Part::Group(delimiter, span, Vec::new()));
        }
        let parts = self.inside(delimiter, |parser| {
            let mut parts = Vec::new();
            while parser.at < parser.end {
                let start = parser.at;
                let known = parser.hyphenated.len();
                match parser.koru_entry(named) {
                    Ok(entry) => parts.extend(entry),
                    Err(fault) if fault.code != "PARSE003" => return Err(fault),
                    Err(_) => {
                        parser.at = start;
                        parser.hyphenated.truncate(known);
                        parser.skip_to_comma();
                        parts.push(parser.code(start));
                    }
                }
                let comma = parser.at;
                if parser.eat(",") {
                    parts.push(parser.plain(comma));
                }
            }
            Ok(parts)
        })?;
        Ok(Part::Group(delimiter, span, parts))
    }

    fn koru_entry(&mut self, named: bool) -> Parsed<Vec<Part>> {
        let mut parts = Vec::new();
        if named {
            let start = self.at;
            let field: Ident = crate::emit::rust_ident(&self.name("")?.key, Snippet::rust_span(&self.tokens, start));
            let label: TokenStream = quote::quote_spanned!(field.span()=> #field:);
            parts.push(Part::Plain(label));
            if !self.eat(":") {
                self.at = start;
            }
        }
        parts.push(Part::Value(self.range()?.into()));
        if self.at < self.end && !self.at_operator(",") { self.expected("`,`", "") } else { Ok(parts) }
    }
}
