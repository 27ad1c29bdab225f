//! Patterns, and the heads of arms.

use proc_macro2::Delimiter;

use super::ast::{FieldPattern, Head, Pattern, PatternKind};
use super::{Kind, Parsed, Parser};

impl Parser {
    pub(super) fn head(&mut self) -> Parsed<Head> {
        if self.eat_punct('*') || self.eat_punct('?') {
            return Ok(Head::CatchAll);
        }
        let named = |parser: &mut Parser| {
            let name = parser.name("the name of a branch")?;
            let ends = |parser: &Parser| parser.peek().is_none() || parser.at_arm_body();
            let pattern = if ends(parser) { None } else { Some(parser.pattern()?) };
            let rust_word =
                parser.in_rust() && (name.is("_") || pattern.is_some() && (name.is("mut") || name.is("ref")));
            if parser.in_rust() && (rust_word || !ends(parser)) {
                parser.expected("`|>`", "")
            } else {
                Ok(Head::Named(name, pattern))
            }
        };
        if !self.in_rust() {
            return named(self);
        }
        self.attempt(named).map_or_else(|| self.rust_pattern().map(|()| Head::Rust), Ok)
    }

    pub(super) fn pattern(&mut self) -> Parsed<Pattern> {
        let start = self.at;
        let kind = if self.in_rust() {
            let whole = |parser: &mut Parser| {
                let kind = parser.koru_pattern()?;
                let keyword = matches!(&kind, PatternKind::Name(name) if name.is("mut") || name.is("ref") || name.text.starts_with(char::is_uppercase));
                let goes_on =
                    matches!(parser.operator_at(parser.at), "::" | "@" | ".." | "..=") && parser.peek().is_some();
                if keyword || goes_on { parser.expected("", "") } else { Ok(kind) }
            };
            self.attempt(whole).map_or_else(|| self.rust_pattern().map(|()| PatternKind::Rust), Ok)?
        } else {
            self.koru_pattern()?
        };
        Ok(Pattern { kind, tokens: self.snippet_from(start) })
    }

    fn koru_pattern(&mut self) -> Parsed<PatternKind> {
        if self.eat_word("_") {
            return Ok(PatternKind::Discard);
        }
        if self.at_open(Delimiter::Brace) {
            return self
                .inside(Delimiter::Brace, |parser| parser.list(true, Parser::field_pattern))
                .map(PatternKind::Fields);
        }
        if !self.at_name() {
            return self.expected("a pattern", "write a name, `_`, or fields in braces such as `{ x, y }`");
        }
        self.name("a pattern").map(PatternKind::Name)
    }

    fn field_pattern(&mut self) -> Parsed<FieldPattern> {
        let role = if self.at_open(Delimiter::Bracket) {
            Some(self.inside(Delimiter::Bracket, |parser| parser.name("an annotation"))?)
        } else {
            None
        };
        let name = self.name("the name of a field")?;
        let (mut ty, mut inner) = (None, None);
        if self.eat(":") {
            if self.at_open(Delimiter::Brace) || self.at_word("_") {
                inner = Some(self.pattern()?);
            } else {
                ty = Some(self.ty()?);
            }
        }
        Ok(FieldPattern { role, name, ty, inner })
    }

    /// Steps over a Rust pattern without alternatives. rustc judges what is in it.
    fn rust_pattern(&mut self) -> Parsed<()> {
        loop {
            while self.eat_punct('&')
                || self.eat_word("ref")
                || self.eat_word("mut")
                || self.eat("..=")
                || self.eat("-")
                || self.eat("::")
            {}
            match self.peek().map(|token| &token.kind) {
                Some(Kind::Word) if !self.at_keyword("when") => {
                    self.at += 1;
                    while self.joins(0, '-', false) {
                        self.at += 2;
                    }
                    if self.at_open(Delimiter::Parenthesis) || self.at_open(Delimiter::Brace) {
                        self.skip();
                    }
                }
                Some(Kind::Open(_) | Kind::Number(_) | Kind::Char(_) | Kind::Str(_) | Kind::Foreign) => _ = self.skip(),
                _ => {
                    return self.expected(
                        "a branch or a pattern",
                        "write the name of a branch, or a Rust pattern such as `Some(x)`",
                    );
                }
            }
            let open_range = self.eat("..");
            if open_range && self.at_arm_body() || !(open_range || self.eat("::") || self.eat("@") || self.eat("..=")) {
                return Ok(());
            }
        }
    }
}
