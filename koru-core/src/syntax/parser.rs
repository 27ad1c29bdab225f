//! The cursor that all parsing functions share, and names.

use std::rc::Rc;

use proc_macro2::Delimiter;

use super::ast::{Hyphenated, Qualified};
use super::{Dialect, Gap, Kind, Placement, Snippet, Token, Tokens};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::name::Name;
use crate::source::Span;

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

const RESERVED: [&str; 8] = ["and", "or", "orelse", "if", "true", "false", "null", "when"];
const OPERATORS: [&str; 19] =
    ["..=", "|>", "->", "=>", "!=", "==", "<=", ">=", "||", "&&", "..", "<<", ">>", "++", "+%", "-%", "*%", "::", ".?"];

pub struct Parser {
    pub(super) tokens: Rc<Tokens>,
    pub(super) at: usize,
    pub(super) end: usize,
    /// Not inside brackets, so a `|` may start an arm and a line break ends the line.
    pub(super) outside: bool,
    /// A token that continues the line before it although it starts one.
    pub(super) continued: usize,
    pub(super) depth: usize,
    /// The hyphenated names met in the current expression, and those that are to be read as subtractions.
    pub(super) hyphenated: Vec<Hyphenated>,
    pub(super) split: Vec<usize>,
}

impl Parser {
    /// A parser for tokens in which lines count.
    pub fn new(snippet: &Snippet) -> Parser {
        let (tokens, at, end) = (snippet.tokens.clone(), snippet.range.start, snippet.range.end);
        Parser { tokens, at, end, outside: true, continued: at, depth: 0, hyphenated: Vec::new(), split: Vec::new() }
    }

    /// Runs `parse` on all of `snippet`, as if it stood in brackets.
    pub fn all<T>(snippet: &Snippet, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let mut parser = Parser { outside: false, ..Parser::new(snippet) };
        let parsed = parse(&mut parser)?;
        parser.finish().map(|()| parsed)
    }

    /// Runs `parse` on all that stands between the braces that are `block`.
    pub fn braces<T>(block: &Snippet, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        Parser::all(block, |parser| parser.inside(Delimiter::Brace, parse))
    }

    pub(super) fn in_rust(&self) -> bool {
        self.tokens.dialect == Dialect::Rust
    }

    pub(super) fn placed(&self) -> bool {
        self.tokens.placement == Placement::Trusted
    }

    /// The token here, whether or not the line has ended.
    pub fn token(&self) -> &Token {
        &self.tokens.list[self.at]
    }

    pub(super) fn breaks_at(&self, at: usize) -> bool {
        self.outside && self.placed() && at != self.continued && self.tokens.list[at].starts_line
    }

    pub(super) fn at_break(&self) -> bool {
        self.at < self.end && self.breaks_at(self.at)
    }

    /// Lets the next token belong to the line that is being read.
    pub(super) fn continue_line(&mut self) {
        self.continued = self.at;
    }

    /// The token `ahead` places on, if it is there and does not start a line.
    pub fn ahead(&self, ahead: usize) -> Option<&Token> {
        let at = self.at + ahead;
        (at < self.end && !self.breaks_at(at)).then(|| &self.tokens.list[at])
    }

    pub fn peek(&self) -> Option<&Token> {
        self.ahead(0)
    }

    pub fn span(&self) -> Span {
        self.token().span
    }

    /// The token here, or all of the operator that it starts.
    pub(super) fn whole_span(&self) -> Span {
        self.span().to(self.tokens.list[self.at + self.operator_at(self.at).len().max(1) - 1].span)
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens.list[self.at.saturating_sub(1)].span)
    }

    pub(super) fn snippet_from(&self, start: usize) -> Snippet {
        Snippet { tokens: self.tokens.clone(), range: start..self.at }
    }

    /// Steps over one token, or one bracketed group.
    pub fn skip(&mut self) -> Snippet {
        let start = self.at;
        self.at = if matches!(self.token().kind, Kind::Open(_)) { self.token().partner + 1 } else { start + 1 };
        self.snippet_from(start)
    }

    /// The longest operator that starts at token `at`, or nothing.
    pub(super) fn operator_at(&self, at: usize) -> &str {
        let list = &self.tokens.list[at.min(self.end)..self.end];
        let Some(Token { kind: Kind::Punct(_), text, .. }) = list.first() else { return "" };
        if !list.get(1).is_some_and(|next| next.gap == Gap::None && matches!(next.kind, Kind::Punct(_))) {
            return text;
        }
        let spells = |operator: &&str| {
            let fits = |(index, punct)| {
                list.get(index)
                    .is_some_and(|token: &Token| token.is_punct(punct) && (index == 0 || token.gap == Gap::None))
            };
            operator.chars().enumerate().all(fits)
        };
        OPERATORS.into_iter().find(spells).unwrap_or(text)
    }

    pub fn at_operator(&self, operator: &str) -> bool {
        self.peek().is_some() && self.operator_at(self.at) == operator
    }

    pub fn eat(&mut self, operator: &str) -> bool {
        let found = self.at_operator(operator);
        self.at += if found { operator.len() } else { 0 };
        found
    }

    /// Takes one character, even where it starts a longer operator.
    pub(super) fn eat_punct(&mut self, punct: char) -> bool {
        let found = self.peek().is_some_and(|token| token.is_punct(punct));
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, operator: &str, help: &str) -> Parsed<()> {
        if self.eat(operator) { Ok(()) } else { self.expected(&format!("`{operator}`"), help) }
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.peek().is_some_and(|token| token.is_word(word))
    }

    /// Takes a keyword, unless it is only the start of a hyphenated name.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_keyword(word);
        self.at += usize::from(found);
        found
    }

    pub(super) fn at_keyword(&self, word: &str) -> bool {
        self.at_word(word)
            && !(self.joins(1, '-', false) && self.ahead(1).is_some_and(|hyphen| hyphen.gap == Gap::None))
    }

    pub fn at_open(&self, delimiter: Delimiter) -> bool {
        self.peek().is_some_and(|token| token.opens(delimiter))
    }

    pub fn expected<T>(&self, what: &str, help: &str) -> Parsed<T> {
        let last = self.tokens.list[self.at.saturating_sub(1)].span;
        let (span, found) = match self.peek() {
            Some(token) if matches!(token.kind, Kind::Punct(_)) => {
                (self.whole_span(), format!("`{}`", self.operator_at(self.at)))
            }
            Some(token) if token.kind == Kind::Text => (token.span, "`{`".into()),
            Some(token) => (token.span, format!("`{}`", token.text.chars().take(40).collect::<String>())),
            None if self.at == self.end && self.token().kind != Kind::End => {
                (self.span(), format!("`{}`", self.token().text))
            }
            None => (last, "the end of the line".into()),
        };
        let help = (!help.is_empty()).then(|| self.advice_on_habit()).flatten().unwrap_or_else(|| help.into());
        Err(Diagnostic::error("PARSE003", span, format!("expected {what}, found {found}"), help).into())
    }

    pub(super) fn finish(&mut self) -> Parsed<()> {
        self.continue_line();
        if self.at < self.end {
            self.expected("nothing more", "remove it, or separate it from what stands before it")
        } else {
            Ok(())
        }
    }

    /// Counts one level of nesting, which the caller gives back.
    pub(super) fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(limits::too_deep(self.span()).into()) } else { Ok(()) }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    /// Runs `parse` on all that stands in the brackets here.
    pub fn inside<T>(&mut self, delimiter: Delimiter, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        if !self.at_open(delimiter) {
            let pair = match delimiter {
                Delimiter::Brace => "{ }",
                Delimiter::Bracket => "[ ]",
                Delimiter::Parenthesis | Delimiter::None => "( )",
            };
            return self
                .expected(&format!("`{}`", &pair[..1]), &format!("write `{pair}` here, even with nothing inside"));
        }
        let outer = (self.end, self.outside);
        let close = self.token().partner;
        (self.at, self.end, self.outside) = (self.at + 1, close, false);
        let parsed = self.nested(parse).and_then(|parsed| self.finish().map(|()| parsed));
        (self.end, self.outside) = outer;
        self.at = close + 1;
        parsed
    }

    /// Tries `parse`, and goes back if the tokens do not fit it.
    pub(super) fn attempt<T>(&mut self, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Option<T> {
        let before = (self.at, self.continued, self.hyphenated.len());
        parse(self)
            .inspect_err(|_| {
                (self.at, self.continued) = (before.0, before.1);
                self.hyphenated.truncate(before.2);
            })
            .ok()
    }

    /// What `look` finds, without moving on.
    pub(super) fn lookahead<T>(&mut self, look: impl FnOnce(&mut Parser) -> T) -> T {
        let before = (self.at, self.continued);
        let found = look(self);
        (self.at, self.continued) = before;
        found
    }

    /// Whether a line starts here, in a list. An editor shows no lines, so there `name:` is taken to start one.
    pub(super) fn at_entry_line(&self) -> bool {
        let is_named = self.token().kind == Kind::Word && self.operator_at(self.at + 1) == ":";
        self.token().starts_line || self.tokens.placement == Placement::Editor && is_named
    }

    /// Whether, in an editor, these brackets look more like an annotation on the next line than like an index.
    pub(super) fn at_guessed_annotation(&self) -> bool {
        let is_mark = |token: &Token| ["comptime", "memo", "pure", "rename"].iter().any(|mark| token.is_word(mark));
        self.tokens.placement == Placement::Editor && self.tokens.list.get(self.at + 1).is_some_and(is_mark)
    }

    /// Entries up to the end, separated by commas, or by line breaks too if `lines`.
    pub fn list<T>(&mut self, lines: bool, mut entry: impl FnMut(&mut Parser) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut entries = Vec::new();
        while self.at < self.end {
            entries.push(entry(self)?);
            if self.at < self.end && !self.eat(",") && !(lines && self.at_entry_line()) {
                return self.expected("`,`", "separate the entries with commas");
            }
        }
        Ok(entries)
    }

    /// Whether the token `ahead` is `joiner`, and touches a name on both sides.
    pub(super) fn joins(&self, ahead: usize, joiner: char, digits: bool) -> bool {
        let touching = |token: &&Token| token.gap != Gap::Space;
        let starts_part = |token: &Token| match token.kind {
            Kind::Word => joiner != '-' || !token.text.starts_with('_'),
            Kind::Number(_) => digits && token.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            _ => false,
        };
        self.ahead(ahead).filter(touching).is_some_and(|token| token.is_punct(joiner))
            && self.ahead(ahead + 1).filter(touching).is_some_and(starts_part)
    }

    pub(super) fn at_name(&self) -> bool {
        let reserved = |token: &Token| RESERVED.contains(&&*token.text) && self.at_keyword(&token.text);
        self.peek().is_some_and(|token| token.kind == Kind::Word && !reserved(token))
    }

    /// Words that any of `joiners` join.
    pub(super) fn joined(&mut self, joiners: &[char], digits: bool, what: &str) -> Parsed<Name> {
        if !self.at_name() {
            let reserved = self.peek().is_some_and(|token| token.kind == Kind::Word);
            return self.expected(
                what,
                if reserved {
                    "this word is reserved; choose another name"
                } else {
                    "a name starts with a letter or `_`"
                },
            );
        }
        let start = self.at;
        self.at += 1;
        while joiners.iter().any(|&joiner| self.joins(0, joiner, digits && joiner == '-'))
            && !self.tokens.list[self.at + 1].is_word("await")
        {
            self.at += 2;
            if self.at - start > 2 * limits::NESTING {
                let message = format!("this name has more than {} parts", limits::NESTING);
                return Err(limits::exceeded(self.span(), message, "choose a shorter name").into());
            }
        }
        Ok(self.name_from(start))
    }

    pub(super) fn name_from(&self, start: usize) -> Name {
        let tokens = &self.tokens.list[start..self.at];
        Name::new(&tokens.iter().map(|token| &*token.text).collect::<String>(), self.since(tokens[0].span))
    }

    /// A name outside an expression.
    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        self.joined(&['-'], true, what)
    }

    /// A name that something is given.
    pub(super) fn new_name(&mut self, what: &str) -> Parsed<Name> {
        self.refuse_discard(what)?;
        self.name(what)
    }

    pub(super) fn refuse_discard(&self, what: &str) -> Parsed<()> {
        if self.at_keyword("_") { self.expected(what, "`_` only discards; write a name") } else { Ok(()) }
    }

    /// A tor's name, which may have dots, or the `$name` that a quote inserts.
    pub fn dotted(&mut self, what: &str) -> Parsed<Name> {
        let start = self.at;
        self.eat("$");
        self.joined(&['-', '.'], true, what).map(|_| self.name_from(start))
    }

    /// The name of a module, spelled with `/`.
    pub(super) fn module(&mut self) -> Parsed<Name> {
        let name = self.joined(&['-', '.', '/'], true, "the name of a module")?;
        Ok(Name::new(&name.text.replace('.', "/"), name.span))
    }

    /// Takes `a/b:` if it is there.
    pub(super) fn qualifier(&mut self) -> Option<Name> {
        self.attempt(|parser| {
            let module = parser.module()?;
            // Without positions, `f: x` is a bind unless it goes on like a call.
            let certain = parser.peek().is_some_and(|colon| colon.gap == Gap::None)
                && parser.ahead(1).is_some_and(|next| next.gap == Gap::None);
            let like_call = |parser: &mut Parser| {
                parser.at += 1;
                let name = parser.dotted("");
                name.is_ok_and(|name| name.text.starts_with(char::is_lowercase))
                    && (parser.at_open(Delimiter::Parenthesis) || parser.at_operator("="))
            };
            if parser.joins(0, ':', false) && (certain || module.text.contains('/') || parser.lookahead(like_call)) {
                parser.at += 1;
                return Ok(module);
            }
            parser.expected("`:`", "")
        })
    }

    pub(super) fn qualified(&mut self, what: &str) -> Parsed<Qualified> {
        Ok(Qualified { module: self.qualifier(), name: self.dotted(what)? })
    }
}
