//! Koru's expressions. What Rust adds to them is in `host`.

use proc_macro2::Delimiter;

use super::ast::{Expr, ExprKind, Hyphenated};
use super::{Kind, Parsed, Parser, Snippet};
use crate::diagnostic::Diagnostic;
use crate::ir::FragmentKind;
use crate::name::Name;
use crate::source::Span;

impl Parser {
    /// An expression that is not part of another.
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.root(Parser::operation)
    }

    pub fn expression_or_range(&mut self) -> Parsed<Expr> {
        self.root(Parser::range)
    }

    /// Reads an expression again, with the hyphenated names that start at the tokens `split` as subtractions.
    pub fn splitting(snippet: &Snippet, split: Vec<usize>) -> Parsed<Expr> {
        Parser::all(snippet, |parser| {
            parser.split = split;
            parser.range()
        })
    }

    fn root(&mut self, parse: fn(&mut Parser) -> Parsed<Expr>) -> Parsed<Expr> {
        let (start, outer) = (self.at, std::mem::take(&mut self.hyphenated));
        let parsed = parse(self);
        let names = std::mem::replace(&mut self.hyphenated, outer);
        let expr = parsed?;
        if names.is_empty() {
            return Ok(expr);
        }
        Ok(Expr { span: expr.span, kind: ExprKind::Hyphenated(expr.into(), names, self.snippet_from(start)) })
    }

    pub(super) fn node(&self, kind: ExprKind, start: Span) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    pub(super) fn range(&mut self) -> Parsed<Expr> {
        let start = self.operation()?;
        let inclusive = self.in_rust() && self.eat("..=");
        if !inclusive && !self.eat("..") {
            return Ok(start);
        }
        let (span, end) = (start.span, self.operation()?.into());
        Ok(self.node(ExprKind::Range { start: start.into(), end, inclusive }, span))
    }

    pub(super) fn postfixed(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let mut value = self.primary()?;
        loop {
            if self.in_rust() && self.at_break() && self.operator_at(self.at) == "." {
                self.continue_line();
            }
            let on_line = !self.token().starts_line;
            let kind = if self.eat(".?") {
                ExprKind::Unwrap(value.into())
            } else if self.at_rust_postfix() {
                self.rust_postfix(value)?
            } else if self.eat(".") {
                ExprKind::Field(value.into(), self.operand_name(true)?)
            } else if on_line && self.at_open(Delimiter::Bracket) && !self.at_guessed_annotation() {
                self.subscript(value)?
            } else if on_line && self.at_open(Delimiter::Parenthesis) {
                ExprKind::Call(value.into(), self.rust_list(false)?)
            } else {
                return Ok(value);
            };
            self.descend()?;
            value = self.node(kind, start);
        }
    }

    fn subscript(&mut self, value: Expr) -> Parsed<ExprKind> {
        let subscript = |parser: &mut Parser| {
            parser.inside(Delimiter::Bracket, |parser| {
                let first = parser.operation()?;
                if parser.eat("..") {
                    return Ok(Err((
                        first,
                        if parser.peek().is_some() { Some(parser.operation()?.into()) } else { None },
                    )));
                }
                let rest = if parser.eat(",") { parser.list(false, Parser::operation)? } else { Vec::new() };
                Ok(Ok(std::iter::once(first).chain(rest).collect()))
            })
        };
        let parsed = if self.in_rust() { self.attempt(subscript) } else { Some(subscript(self)?) };
        Ok(match parsed {
            Some(Ok(indices)) => ExprKind::Index(value.into(), indices),
            Some(Err((start, end))) => ExprKind::Slice(value.into(), start.into(), end),
            None => self.rust_subscript(value),
        })
    }

    /// A name in an expression, where a hyphen before a digit subtracts.
    pub(super) fn operand_name(&mut self, is_field: bool) -> Parsed<Name> {
        let start = self.at;
        let what = if is_field { "the name of a field" } else { "a value" };
        if !self.in_rust() {
            self.refuse_discard(what)?;
        }
        let mut name = self.joined(&['-'], false, what)?;
        if self.split.contains(&start) {
            self.at = start + 1;
            self.split.push(start + 2);
            name = self.name_from(start);
        } else if self.in_rust() && self.at > start + 1 {
            self.hyphenated.push(Hyphenated { name: name.clone(), at: start, is_field });
        }
        Ok(name)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let (start, at) = (self.span(), self.at);
        let Some(token) = self.peek().cloned() else {
            return self.expected("a value", "write it on this line, or inside parentheses");
        };
        if let Some(kind) = self.rust_primary()? {
            return Ok(self.node(kind, start));
        }
        let next = self.ahead(1).map(|next| next.kind.clone());
        let followed_by = |delimiter| next == Some(Kind::Open(delimiter));
        let kind = match (&token.kind, &*token.text) {
            (Kind::Number(number), _) => return self.literal(ExprKind::Number(number.clone())),
            (Kind::Char(value), _) => return self.literal(ExprKind::Char(*value)),
            (Kind::Str(quoted), _) => {
                return self.literal(ExprKind::Str(quoted.clone(), Snippet::rust_span(&self.tokens, at)));
            }
            (Kind::Word, word @ ("true" | "false")) if !self.at_name() => {
                return self.literal(ExprKind::Bool(word == "true"));
            }
            (Kind::Word, "null") if !self.at_name() => return self.literal(ExprKind::Null),
            (Kind::Word, "if") if !self.at_name() => self.nested(Parser::conditional)?,
            (Kind::Word, "quote") if followed_by(Delimiter::Parenthesis) || followed_by(Delimiter::Brace) => {
                let kind = if followed_by(Delimiter::Brace) { FragmentKind::Source } else { FragmentKind::Expression };
                self.at += 1;
                ExprKind::Quote(kind, self.skip().interior())
            }
            (Kind::Word, "source") if self.at_source() => {
                self.at += 1;
                ExprKind::Source(self.call()?.into())
            }
            (Kind::Word, _) => match self.lookahead(|parser| {
                parser.qualified("").ok().filter(|name| name.module.is_some() && parser.at_open(Delimiter::Parenthesis))
            }) {
                Some(tor) => return Err(tor_in_expression(&tor.to_string(), tor.span()).into()),
                None => ExprKind::Name(self.operand_name(false)?),
            },
            (Kind::Punct('$'), _) => {
                self.at += 1;
                self.joined(&['-'], false, "the name of a binding")?;
                ExprKind::Name(self.name_from(at))
            }
            (Kind::Punct('@'), _) => self.builtin()?,
            (Kind::Punct('.'), _) if followed_by(Delimiter::Brace) => {
                self.at += 1;
                self.inside(Delimiter::Brace, Parser::anonymous)?
            }
            (Kind::Open(delimiter @ (Delimiter::Parenthesis | Delimiter::None)), _) => {
                self.inside(*delimiter, Parser::range)?.kind
            }
            (Kind::Open(Delimiter::Bracket), _) => self.array()?,
            (Kind::Open(Delimiter::Brace), _) => {
                ExprKind::Record(self.inside(Delimiter::Brace, |parser| parser.entries_of(Parser::range))?)
            }
            _ => return self.expected("a value", "write a literal, a name or an expression in parentheses"),
        };
        Ok(self.node(kind, start))
    }

    fn at_source(&mut self) -> bool {
        self.lookahead(|parser| {
            parser.at += 1;
            let named = !parser.at_word("as")
                && (parser.attempt(Parser::rust_callee).is_some() || parser.qualified("").is_ok());
            parser.tag();
            named && parser.at_open(Delimiter::Parenthesis)
        })
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        self.at += 1;
        let condition = self.inside(Delimiter::Parenthesis, Parser::operation)?;
        let then = self.operation()?;
        if !self.eat_word("else") {
            return self.expected("`else`", "an `if` that gives a value has two sides: `if (c) a else b`");
        }
        Ok(ExprKind::If([condition, then, self.operation()?].into()))
    }

    fn builtin(&mut self) -> Parsed<ExprKind> {
        let start = self.skip().span();
        let name = self.name("the name of a builtin function")?;
        let name = Name { span: self.since(start), ..name };
        self.inside(Delimiter::Parenthesis, |parser| {
            if !name.is("as") {
                return Ok(ExprKind::Builtin(name, parser.list(false, Parser::operation)?));
            }
            let ty = parser.ty()?;
            parser.expect(",", "write `@as(type, value)`")?;
            let value = parser.operation()?;
            parser.eat(",");
            Ok(ExprKind::Typed(value.into(), ty.into()))
        })
    }
}

pub fn tor_in_expression(tor: &str, span: Span) -> Diagnostic {
    let help = format!("make it a step and bind its result: `{tor}(..): value |> ...`");
    Diagnostic::error("KORU104", span, format!("`{tor}` is called inside an expression"), help)
}
