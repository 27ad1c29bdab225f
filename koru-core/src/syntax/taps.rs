//! The two spellings of a tap.

use proc_macro2::Delimiter;

use super::ast::{Arm, Head, Marker, Qualified, Tap};
use super::flows::Opening;
use super::{Gap, Kind, Parsed, Parser};
use crate::name::Name;

impl Parser {
    /// Takes a tap if one starts here.
    pub(super) fn tap(&mut self) -> Parsed<Option<Tap>> {
        let start = self.span();
        let keyword = self.at_form("tap").then(|| self.skip().span());
        let patterns = |parser: &mut Parser| {
            let source = parser.tap_pattern()?;
            Ok((source, if parser.eat("->") { Some(parser.tap_pattern()?) } else { None }))
        };
        let arrow = |parser: &mut Parser| {
            let (source, Some(destination)) = patterns(parser)? else { return parser.expected("", "") };
            let line_ends = parser.peek().is_none() || !parser.placed();
            let observed = parser.at < parser.end
                && matches!(parser.operator_at(parser.at), "|" | "!")
                && (parser.placed() || parser.at_arm());
            let starred = source.to_string().contains('*') || destination.to_string() == "*";
            if line_ends && observed || starred && (line_ends || parser.at_arm()) {
                Ok((source, Some(destination)))
            } else {
                parser.expected("", "")
            }
        };
        let line = (self.at..self.end).take_while(|&at| at == self.at || !self.tokens.list[at].starts_line).last();
        let taps_all = line.is_some_and(|last| {
            last > self.at + 1 && self.tokens.list[last].is_punct('*') && self.operator_at(last - 2) == "->"
        });
        if taps_all && keyword.is_none() {
            self.lookahead(Parser::tap_pattern)?;
        }
        let header =
            if keyword.is_some() { Some(self.inside(Delimiter::Parenthesis, patterns)?) } else { self.attempt(arrow) };
        let Some((source, destination)) = header else { return Ok(None) };
        let mut observers = Vec::new();
        let (span, head_start) = (self.since(start), self.at);
        let pattern = if self.eat(":") { Some(self.pattern()?) } else { None };
        if pattern.is_some() || self.operator_at(self.at) == "|>" {
            let head = if pattern.is_some() { Head::Named(Name::new("result", span), pattern) } else { Head::CatchAll };
            let tokens = self.snippet_from(head_start);
            let guard = if self.eat_word("when") { Some(self.expression()?) } else { None };
            if self.operator_at(self.at) != "|>" {
                return self.expected("`|>`", "write `tap(f): value |> step`");
            }
            let body = self.continuation(None)?;
            observers.push(Arm { attributes: Vec::new(), marker: Marker::Terminal, head, tokens, guard, body, span });
        }
        while self.at < self.end && matches!(self.operator_at(self.at), "|" | "!") {
            let opening = if self.at_break() { Opening::Column(self.token().column) } else { Opening::MidLine };
            self.continue_line();
            observers.push(self.arm(opening)?);
        }
        Ok(Some(Tap { keyword, source, destination, observers }))
    }

    /// `name` or `module:name`, without spaces, where `*` may stand anywhere.
    fn tap_pattern(&mut self) -> Parsed<Qualified> {
        let (start, mut colon) = (self.at, None);
        while let Some(token) = self.peek() {
            let is_part =
                matches!(token.kind, Kind::Word | Kind::Number(_) | Kind::Punct('*' | '.' | '/' | '-' | ':' | '$'));
            let after_word =
                self.at > start && token.kind == Kind::Word && self.tokens.list[self.at - 1].kind == Kind::Word;
            if !is_part
                || after_word
                || self.at > start && token.gap == Gap::Space
                || matches!(self.operator_at(self.at), "->" | "::")
            {
                break;
            }
            colon = colon.or(token.is_punct(':').then_some(self.at));
            self.at += 1;
        }
        if self.at > start && self.at < self.end && self.operator_at(self.at) == "::" {
            return self
                .expected("a name without a path", "bring the tor in with a Rust `use`, and tap it by its name");
        }
        let name_start = colon.map_or(start, |colon| colon + 1);
        if name_start == self.at
            || colon == Some(start)
            || !matches!(self.tokens.list[name_start].kind, Kind::Word | Kind::Punct('*' | '$'))
        {
            return self.expected("a pattern of tors", "write a name such as `weigh`, `net.*` or `app*:load`");
        }
        let name = self.name_from(name_start);
        let module = colon.map(|colon| {
            self.lookahead(|parser| {
                parser.at = colon;
                let module = parser.name_from(start);
                Name::new(&module.text.replace('.', "/"), module.span)
            })
        });
        Ok(Qualified { module, name })
    }
}
