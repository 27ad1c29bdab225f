//! Types, and the state lists after them.

use proc_macro2::Delimiter;

use super::ast::{Qualified, State, States, Type, TypeKind};
use super::{Gap, Kind, Parsed, Parser, Snippet};
use crate::ir;
use crate::limits;

const HELP: &str = "write a type such as `i64`, `string`, `[]const u8`, `?bool` or `{ x: f64 }`";

pub(super) fn is_primitive(word: &str) -> bool {
    ir::Type::scalar(word).is_some() || matches!(word, "string" | "str" | "char")
}

impl Parser {
    pub fn ty(&mut self) -> Parsed<Type> {
        let start = self.span();
        let kind = self.nested(Parser::type_kind)?;
        let states = self.attempt(Parser::states);
        Ok(Type { kind, states, span: self.since(start) })
    }

    /// The type after `as`, where a `<` is a comparison.
    pub(super) fn cast_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        if !self.peek().is_some_and(|token| is_primitive(&token.text)) {
            return self.ty();
        }
        self.at += 1;
        let name = self.name_from(start);
        Ok(Type { span: name.span, kind: TypeKind::Named(name), states: None })
    }

    fn type_kind(&mut self) -> Parsed<TypeKind> {
        let raw_pointer = self.ahead(1).is_some_and(|next| next.is_word("const") || next.is_word("mut"));
        if self.eat_punct('?') {
            return Ok(TypeKind::Optional(self.ty()?.into()));
        }
        if !raw_pointer && self.eat_punct('*') {
            return Ok(TypeKind::Handle(Qualified {
                module: self.qualifier(),
                name: self.name("the name of a library type")?,
            }));
        }
        if self.at_open(Delimiter::Brace) {
            return self
                .inside(Delimiter::Brace, |parser| parser.list(true, |parser| parser.field(false)))
                .map(TypeKind::Record);
        }
        if self.at_open(Delimiter::Bracket) && (!self.in_rust() || self.at_koru_array()) {
            let length = self.inside(Delimiter::Bracket, |parser| match parser.peek().is_some() {
                false => Ok(None),
                true if parser.eat_word("_") => Ok(Some(None)),
                true => {
                    let start = parser.at;
                    Ok(Some(Some((parser.expression()?.into(), parser.snippet_from(start)))))
                }
            })?;
            if self.eat_word("const") && length.is_none() && self.eat_word("u8") {
                return Ok(TypeKind::Named(crate::name::Name::new("string", self.since(self.span()))));
            }
            let element = self.ty()?.into();
            return Ok(match length {
                Some(length) => TypeKind::Array(length, element),
                None => TypeKind::Slice(element),
            });
        }
        if self.at_word("source") && self.ahead(1).is_some_and(|next| next.is_punct('<')) {
            self.at += 2;
            let item = self.ty()?;
            return if self.eat_punct('>') {
                Ok(TypeKind::Source(item.into()))
            } else {
                self.expected("`>`", "write `source<T>`")
            };
        }
        let start = self.at;
        if self.in_rust() {
            self.rust_type()?;
            // syn descends at each of these, with no limit of its own.
            let written = self.snippet_from(start);
            let mut descents = written.list().iter().filter(|token| matches!(token.kind, Kind::Punct('&' | '*' | '>')));
            if let Some(token) = descents.nth(limits::NESTING) {
                return Err(limits::too_deep(token.span).into());
            }
        } else if self.at_name() {
            self.name("a type")?;
            return Ok(TypeKind::Named(self.name_from(start)));
        } else {
            return self.expected("a type", HELP);
        }
        let one_word = self.at == start + 1 && self.tokens.list[start].kind == Kind::Word;
        Ok(if one_word { TypeKind::Named(self.name_from(start)) } else { TypeKind::Rust(self.snippet_from(start)) })
    }

    /// Whether the brackets here are the `[]` or `[N]` of Koru, not Rust's `[T]` or `[T; N]`.
    fn at_koru_array(&mut self) -> bool {
        self.lookahead(|parser| {
            let inner = parser.skip().interior();
            // What a macro has substituted comes from another line.
            let is_inside = !parser.placed() && !parser.outside;
            let starts_type = |token: &super::Token| {
                (!token.starts_line || is_inside || inner.list().is_empty())
                    && matches!(token.kind, Kind::Word | Kind::Open(_) | Kind::Punct('?' | '*' | '&'))
            };
            !inner.list().iter().any(|token| token.is_punct(';'))
                && parser.peek().is_some_and(starts_type)
                && !parser.at_word("where")
        })
    }

    /// Steps over a Rust type. rustc judges what is in it.
    pub(super) fn rust_type(&mut self) -> Parsed<()> {
        let mut bounded = false;
        loop {
            let prefix =
                ["mut", "const", "dyn", "impl", "unsafe", "extern"].into_iter().find(|word| self.at_word(word));
            if prefix.is_some()
                || self.peek().is_some_and(|token| matches!(token.kind, Kind::Punct('&' | '*' | '?') | Kind::Str(_)))
            {
                bounded |= matches!(prefix, Some("dyn" | "impl"));
                self.at += 1;
                continue;
            }
            if self.eat_word("for") {
                self.angles()?;
                continue;
            }
            let after_borrow = self.at > 0 && self.tokens.list[self.at - 1].is_punct('&');
            if self.eat_punct('\'') {
                self.name("a lifetime")?;
                if after_borrow {
                    continue;
                }
            } else if self.peek().is_some_and(|token| matches!(token.kind, Kind::Open(_) | Kind::Punct('!'))) {
                self.skip();
            } else {
                self.type_path()?;
            }
            if !(bounded && self.eat("+")) {
                return Ok(());
            }
        }
    }

    fn type_path(&mut self) -> Parsed<()> {
        self.eat("::");
        loop {
            let Some(first) = self.peek().filter(|token| token.kind == Kind::Word || token.is_punct('<')) else {
                return self.expected("a type", HELP);
            };
            let callable =
                matches!(&*first.text, "fn" | "Fn" | "FnMut" | "FnOnce" | "AsyncFn" | "AsyncFnMut" | "AsyncFnOnce");
            self.at += usize::from(first.kind == Kind::Word);
            if self.peek().is_some_and(|token| token.is_punct('<')) && self.lookahead(|parser| parser.states().is_err())
            {
                self.angles()?;
            }
            if callable && self.at_open(Delimiter::Parenthesis) {
                self.skip();
                // Outside brackets an arrow is the effect's own.
                if !self.outside && self.eat("->") {
                    return self.nested(Parser::rust_type);
                }
            }
            if !self.eat("::") {
                return Ok(());
            }
        }
    }

    /// Steps over `<...>`.
    pub(super) fn angles(&mut self) -> Parsed<Snippet> {
        let (start, mut depth) = (self.at, 0);
        while self.at < self.end {
            if self.operator_at(self.at) == "->" {
                self.at += 2;
                continue;
            }
            depth += i32::from(self.token().is_punct('<')) - i32::from(self.token().is_punct('>'));
            self.skip();
            if depth <= 0 {
                return Ok(self.snippet_from(start));
            }
        }
        self.at = start;
        self.continue_line();
        self.expected("a closed `<...>`", "close it with `>`")
    }

    /// Whether a parameter of the tor that is being declared has written `<name:`, so that `<name>` is no Rust generic.
    fn binds_state(&self, name: &str) -> bool {
        let before = &self.tokens.list[..self.at];
        let header = before
            .iter()
            .rposition(|token| token.is_word("tor") || token.is_word("event"))
            .map_or(&[][..], |at| &before[at..]);
        let params = header.iter().position(|token| token.opens(Delimiter::Brace)).map_or(&[][..], |at| &header[at..]);
        params.windows(4).any(|tokens| {
            tokens[0].is_punct('<') && tokens[1].is_word(name) && tokens[2].is_punct(':') && !tokens[3].is_punct(':')
        })
    }

    pub(super) fn states(&mut self) -> Parsed<States> {
        if !self.eat_punct('<') {
            return self.expected("`<`", "");
        }
        let variable = self.attempt(|parser| match parser.name("")? {
            name if name.text.starts_with(char::is_uppercase) && parser.eat(":") => Ok(name),
            _ => parser.expected("", ""),
        });
        let mut members = Vec::new();
        if let Some(output) = self.attempt(|parser| match parser.name("")? {
            name if name.text.starts_with(char::is_uppercase)
                && (!parser.in_rust() || parser.binds_state(&name.text))
                && variable.is_none()
                && parser.eat_punct('>') =>
            {
                Ok(name)
            }
            _ => parser.expected("", ""),
        }) {
            return Ok(States { variable: Some(output), members });
        }
        while !(variable.is_some() && members.is_empty() && self.eat_word("_")) {
            let consumes = self.eat_punct('!');
            let module = self.qualifier();
            let name = self.joined(&['-', '/'], true, "a state")?;
            if !name.text.starts_with(char::is_lowercase)
                || is_primitive(&name.text) && !consumes && !self.at_operator("!")
            {
                return self.expected("a state", "");
            }
            let issues = self.peek().is_some_and(|token| token.gap != Gap::Space) && self.eat_punct('!');
            members.push(State { name: Qualified { module, name }, consumes, issues });
            if !self.eat_punct('|') {
                break;
            }
        }
        if self.eat_punct('>') { Ok(States { variable, members }) } else { self.expected("`>`", "") }
    }
}
