//! Items: what a file or a block is a list of.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream};

use super::ast::{Annotation, Body, Call, Chain, Implementation, Item, ItemKind, Unit};
use super::{Gap, Kind, Parsed, Parser, Snippet};
use crate::diagnostic::Diagnostic;
use crate::name::Name;

impl Parser {
    /// Parses every item. One that has a fault is left out, and the next is still read.
    pub fn unit(snippet: &Snippet, faults: &mut Vec<Diagnostic>) -> Unit {
        let mut parser = Parser::new(snippet);
        let mut unit = Unit::default();
        let mut margin = u32::MAX;
        let mut attributes = Vec::new();
        while parser.at < parser.end {
            let (start, column) = (parser.at, parser.token().column);
            parser.continue_line();
            attributes.extend(parser.token().attribute_tokens());
            let Err(fault) = parser.check_item_start(margin).and_then(|()| parser.item(&mut attributes, &mut unit))
            else {
                margin = column;
                continue;
            };
            attributes.clear();
            parser = Parser { at: start, ..Parser::new(snippet) };
            parser.skip_item(margin.min(column));
            let lost = parser.snippet_from(start);
            // A bad token is the cause of whatever the parser made of it.
            let bad: Vec<_> = lost.bad_tokens().cloned().collect();
            faults.extend(if bad.is_empty() { vec![*fault] } else { bad });
            unit.lost.push(lost);
        }
        unit
    }

    fn check_item_start(&self, margin: u32) -> Parsed<()> {
        let fault =
            |code, message: &str, help: &str| Err(Diagnostic::error(code, self.whole_span(), message, help).into());
        match self.operator_at(self.at) {
            "->" => fault(
                "KORU010",
                "this step has no flow above it to continue",
                "a result type stands on the line of its tor's `}`, and a value on the line of the tor's name",
            ),
            "|>" | "=>" => fault(
                "KORU010",
                "this step has no flow above it to continue",
                "start a flow with a call, or an implementation with `name =`",
            ),
            "|" | "!" => fault(
                "KORU010",
                "this arm has no flow above it to continue",
                "put it under the call whose branch it handles",
            ),
            _ if self.placed() && self.token().starts_line && self.token().column > margin => fault(
                "PARSE002",
                "this line starts a new item, but is indented under the item before it",
                "write `|>` in front of it to continue that flow, or line it up with that item",
            ),
            _ => Ok(()),
        }
    }

    /// Moves to the next line that starts an item at `column` or left of it.
    fn skip_item(&mut self, column: u32) {
        self.skip();
        while self.at < self.end {
            let continues = matches!(self.operator_at(self.at), "|>" | "->" | "=>" | "|" | "!")
                || self.token().opens(Delimiter::Brace);
            let dangling =
                self.tokens.list[self.at - 1].is_punct('=') || self.operator_at(self.at.saturating_sub(2)) == "|>";
            let starts = if self.placed() {
                self.token().starts_line && self.token().column <= column
            } else {
                self.at_word("tor")
            };
            if starts && !continues && !dangling {
                return;
            }
            self.skip();
        }
    }

    fn item(&mut self, attributes: &mut Vec<TokenStream>, unit: &mut Unit) -> Parsed<()> {
        let start = self.at;
        self.eat("~");
        let mut annotations = self.annotations()?;
        let of_module = |annotation: &Annotation| annotation.name.is("backend") || annotation.name.is("prototype");
        if self.peek().is_none() && !annotations.is_empty() {
            self.snippet_from(start).check_tokens()?;
            unit.annotations.append(&mut annotations);
            return Ok(());
        }
        if !self.placed() {
            unit.annotations.extend(annotations.extract_if(.., |annotation| of_module(annotation)));
        }
        self.eat("~");
        if self.at > start {
            attributes.extend(self.token().attribute_tokens());
        }
        let mut kind = self.item_kind()?;
        if self.placed() && self.peek().is_some() {
            let help = if self.at_operator(";") {
                "remove the `;`"
            } else if self.in_rust() && (self.at_operator(".") || self.at_operator("?")) {
                "a step that is Rust goes in braces, as in `|> { lines.iter().count() }`"
            } else {
                "join steps with `|>`, and start each item on a line of its own"
            };
            return self.expected("the end of the line", help);
        }
        self.snippet_from(start).check_tokens()?;
        if let ItemKind::Flow(chain) = &mut kind
            && let Some(super::ast::StepKind::Call(head)) = chain.steps.first_mut().map(|step| &mut step.kind)
        {
            head.annotations.splice(0..0, annotations.iter().cloned());
        }
        unit.items.push(Item {
            attributes: std::mem::take(attributes),
            annotations,
            kind,
            tokens: self.snippet_from(start),
        });
        Ok(())
    }

    pub(super) fn annotations(&mut self) -> Parsed<Vec<Annotation>> {
        let mut annotations = Vec::new();
        while self.at_open(Delimiter::Bracket) {
            self.inside(Delimiter::Bracket, |parser| {
                loop {
                    let span = parser.span();
                    let negated = parser.eat("!");
                    let bare = negated && !parser.at_name();
                    let name = if bare { Name::new("", span) } else { parser.name("an annotation")? };
                    let argument = parser.at_open(Delimiter::Parenthesis).then(|| parser.skip().interior());
                    annotations.push(Annotation { negated, name, argument });
                    if !parser.eat("|") {
                        return Ok(());
                    }
                }
            })?;
        }
        Ok(annotations)
    }

    /// Whether the word here is `keyword`, and a name follows it.
    fn at_header(&self, keyword: &str) -> bool {
        self.at_word(keyword) && self.ahead(1).is_some_and(|next| next.kind == Kind::Word || next.is_punct('$'))
    }

    /// Whether the word here is `keyword`, is no tor of this unit, and has an argument list.
    pub(super) fn at_form(&self, keyword: &str) -> bool {
        self.at_word(keyword)
            && !self.tokens.declared.contains(keyword)
            && self.ahead(1).is_some_and(|next| next.opens(Delimiter::Parenthesis))
    }

    /// Where line breaks say nothing: whether what stands here can only be the start of an item.
    pub(super) fn at_unplaced_item(&mut self) -> bool {
        let keyword =
            ["tor", "event", "import", "proc", "state", "async"].iter().any(|keyword| self.at_header(keyword));
        let declared = |parser: &mut Parser| {
            let known = parser
                .qualified("")
                .is_ok_and(|name| name.module.is_some() || parser.tokens.declared.contains(&*name.name.key));
            parser.at_operator("=")
                || known
                    && (parser.at_open(Delimiter::Parenthesis) || matches!(parser.operator_at(parser.at), "->" | "=>"))
        };
        let annotated = |parser: &mut Parser| {
            parser.annotations().is_ok_and(|annotations| !annotations.is_empty())
                && parser.peek().is_some()
                && parser.nested(|parser| Ok(parser.at_unplaced_item())).unwrap_or(false)
        };
        let constants = self.at_word("const") && self.ahead(1).is_some_and(|next| next.opens(Delimiter::Brace));
        !self.placed()
            && (keyword
                || constants
                || self.at_word("pub")
                || self.at_operator("#")
                || self.at_form("tap")
                || self.at_form("test")
                || self.peek().is_some_and(|token| token.starts_line)
                || self.lookahead(declared)
                || self.lookahead(annotated))
    }

    fn item_kind(&mut self) -> Parsed<ItemKind> {
        let start = self.at;
        let public = self.eat_word("pub");
        if public && self.in_rust() && self.at_open(Delimiter::Parenthesis) {
            self.skip();
        }
        let visibility = if self.in_rust() { self.snippet_from(start).to_rust() } else { TokenStream::new() };
        let is_async = self.in_rust() && self.at_header("async") && self.eat_word("async");
        if self.at_header("state") && self.eat_word("state") {
            return Ok(ItemKind::State { visibility, name: self.name("the name of the state type")? });
        }
        if self.eat_word("tor") || self.at_header("event") && self.eat_word("event") {
            return Ok(ItemKind::Declaration(Rc::new(self.declaration(visibility, public, is_async)?)));
        }
        if self.at > start {
            return self.expected("`tor`", "only a tor can be `pub` or `async`");
        }
        if self.eat_word("import") {
            return self.module().map(ItemKind::Import);
        }
        if self.eat_word("const") {
            let malformed = |fault: Box<Diagnostic>| match fault.code {
                "PARSE003" => {
                    Diagnostic { code: "KORU176", help: "write `const { name: value }`".into(), ..*fault }.into()
                }
                _ => fault,
            };
            return self.inside(Delimiter::Brace, Parser::entries).map(ItemKind::Constants).map_err(malformed);
        }
        if self.at_header("proc") && self.eat_word("proc") {
            return self.proc();
        }
        if self.at_form("test") {
            return self.test();
        }
        if let Some(tap) = self.tap()? {
            return Ok(ItemKind::Tap(tap));
        }
        let header = self.attempt(|parser| {
            let header = (parser.qualified("")?, parser.tag());
            if ["=", "->", "=>"].iter().any(|operator| parser.at_operator(operator)) {
                Ok(header)
            } else {
                parser.expected("", "")
            }
        });
        let Some((tor, tag)) = header else { return self.chain().map(ItemKind::Flow) };
        let chain = if self.eat("=") {
            let equals = self.tokens.list[self.at - 1].span;
            self.continue_line();
            let is_value = self.at_value();
            let chain = if is_value { Chain::default() } else { self.chain()? };
            if is_value
                || matches!(&chain.steps[..], [step] if step.call().is_some_and(Call::is_bare))
                    && self.at_binary_operator()
            {
                let help = format!("to give a result, write `{tor} -> value`");
                return Err(
                    Diagnostic::error("PARSE003", equals, "`=` is followed by a flow, never by a value", help).into()
                );
            }
            chain
        } else {
            self.continuation(None)?
        };
        Ok(ItemKind::Implementation(Rc::new(Implementation { tor, tag, body: Body::Flow(chain) })))
    }

    /// Takes `|tag`, which has no spaces.
    pub(super) fn tag(&mut self) -> Option<Name> {
        self.attempt(|parser| {
            let touches = parser.joins(0, '|', false) && parser.eat("|");
            let (certain, name) = (parser.token().gap == Gap::None, parser.name("")?);
            let follows =
                parser.at_open(Delimiter::Parenthesis) || parser.at_open(Delimiter::Brace) || parser.at_operator("=");
            if touches && (certain || follows) { Ok(name) } else { parser.expected("", "") }
        })
    }

    fn proc(&mut self) -> Parsed<ItemKind> {
        let tor = self.qualified("the name of a tor")?;
        let first = if self.eat("|") { Some(self.name("`rust`, `zig` or a tag")?) } else { None };
        let (language, tag) = match first {
            Some(language) if language.is("rust") || language.is("zig") => {
                let tagged = self.at_open(Delimiter::Parenthesis);
                (
                    Some(language),
                    if tagged {
                        Some(self.inside(Delimiter::Parenthesis, |parser| parser.name("a tag"))?)
                    } else {
                        None
                    },
                )
            }
            tag => (None, tag),
        };
        let Some(code) = self.block().or_else(|| self.at_open(Delimiter::Brace).then(|| self.skip())) else {
            return self.expected("the body of the proc", "write it in braces on the same line");
        };
        Ok(ItemKind::Implementation(Rc::new(Implementation { tor, tag, body: Body::Proc { language, code } })))
    }

    fn test(&mut self) -> Parsed<ItemKind> {
        let keyword = self.skip().span();
        let title = self.skip().interior();
        let name = match title.list() {
            [super::Token { kind: Kind::Str(quoted), .. }] => quoted.value(),
            _ => title.text(),
        };
        if !self.at_open(Delimiter::Brace) {
            return self.expected("`{`", "write `test(name) { flows }`");
        }
        Ok(ItemKind::Test { name: Name::new(&name, keyword), body: self.skip().interior() })
    }

    /// Takes braces, free text or a raw string.
    pub(super) fn block(&mut self) -> Option<Snippet> {
        let is_block = |kind: &Kind| {
            matches!(kind, Kind::Open(Delimiter::Brace) | Kind::Text) || matches!(kind, Kind::Str(quoted) if quoted.raw)
        };
        self.peek()
            .is_some_and(|token| is_block(&token.kind) && (!token.starts_line || !self.outside))
            .then(|| self.skip())
    }
}
