//! Patterns, and the heads of arms.

use proc_macro2::Delimiter;

use super::ast::{FieldPattern, Head, Pattern, PatternKind};
use super::{Gap, Kind, Parsed, Parser};

impl Parser {
    pub(super) fn head(&mut self) -> Parsed<Head> {
        if self.eat_punct('*') || self.eat_punct('?') {
            return Ok(Head::CatchAll);
        }
        let named = |parser: &mut Parser| {
            let name = parser.name("the name of a branch")?;
            if parser.in_rust() && parser.at_operator("::") && parser.token().gap != Gap::Space {
                return parser.expected("", "");
            }
            let ends = |parser: &Parser| {
                parser.peek().is_none() || parser.at_arm_body() || parser.in_rust() && parser.at_keyword("if")
            };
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
        if let Some(head) = self.attempt(named) {
            return Ok(head);
        }
        let start = self.at;
        self.rust_pattern()?;
        let is_branch = self.tokens.list[start].text.starts_with(char::is_lowercase)
            && (self.at == start + 1 && self.peek().is_some() && !self.at_arm_body() && !self.at_operator("|")
                || self.tokens.list[start + 1].opens(Delimiter::Brace));
        if is_branch {
            // It is the pattern after the name that is at fault.
            self.at = start;
            self.name("the name of a branch")?;
            self.pattern()?;
        }
        Ok(Head::Rust)
    }

    pub(super) fn pattern(&mut self) -> Parsed<Pattern> {
        let start = self.at;
        let kind = if self.in_rust() && !self.at_open(Delimiter::Brace) {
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
            // Any subset of the fields will do, so Rust's `..` adds nothing.
            let entry = |parser: &mut Parser| {
                if parser.in_rust() && parser.eat("..") { Ok(None) } else { parser.field_pattern().map(Some) }
            };
            let fields = self.inside(Delimiter::Brace, |parser| parser.list(true, entry))?;
            return Ok(PatternKind::Fields(fields.into_iter().flatten().collect()));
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
        let start = self.at;
        while self.in_rust() && (self.at_word("ref") || self.at_word("mut")) && self.word_follows() {
            self.at += 1;
        }
        let has_mode = self.at > start;
        let name = self.name("the name of a field")?;
        let (mut ty, mut inner) = (None, None);
        if has_mode {
            inner = Some(Pattern { kind: PatternKind::Rust, tokens: self.snippet_from(start) });
        } else if self.eat(":") {
            let is_alone = self.ahead(1).is_none_or(|next| next.is_punct(',') || next.starts_line);
            let is_name = |word: &str| word.starts_with(char::is_lowercase) && !super::types::is_primitive(word);
            if self.at_open(Delimiter::Brace) || self.at_word("_") {
                inner = Some(self.pattern()?);
            } else if self.in_rust() && self.at_name() && is_alone && is_name(&self.token().text) {
                let help =
                    format!("a field is bound under its own name: write just `{name}`, or bind the whole record");
                return self.expected("the type of this field", &help);
            } else {
                ty = Some(self.ty()?);
            }
        }
        Ok(FieldPattern { role, name, ty, inner })
    }

    fn word_follows(&self) -> bool {
        self.ahead(1).is_some_and(|next| next.kind == Kind::Word && !next.starts_line && !next.is_word("when"))
    }

    /// Steps over a Rust pattern without alternatives. rustc judges what is in it.
    fn rust_pattern(&mut self) -> Parsed<()> {
        loop {
            while self.eat_punct('&')
                || self.eat_word("ref")
                || self.eat_word("mut")
                || self.eat("..=")
                || self.eat("..")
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
                Some(Kind::Punct('<')) => _ = self.angles()?,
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
