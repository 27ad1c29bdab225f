//! Koru's expressions. What Rust adds to them is in `host`.

use proc_macro2::Delimiter;

use super::ast::{Binary, Entry, Expr, ExprKind, Hyphenated, Type, TypeKind, Unary};
use super::{Gap, Kind, Parsed, Parser, Snippet};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Comparison, FragmentKind};
use crate::name::Name;
use crate::source::Span;

const COMPARISON: u8 = 3;
const BITS: u8 = 4;

/// An operator, and how tightly it binds.
fn binary(spelling: &str) -> Option<(Binary, u8)> {
    let compare = |comparison| (Binary::Compare(comparison), COMPARISON);
    Some(match spelling {
        "or" | "||" => (Binary::Or, 1),
        "and" | "&&" => (Binary::And, 2),
        "==" => compare(Comparison::Eq),
        "!=" => compare(Comparison::Ne),
        "<" => compare(Comparison::Lt),
        "<=" => compare(Comparison::Le),
        ">" => compare(Comparison::Gt),
        ">=" => compare(Comparison::Ge),
        "&" => (Binary::BitAnd, BITS),
        "^" => (Binary::BitXor, BITS),
        "|" => (Binary::BitOr, BITS),
        "orelse" => (Binary::OrElse, BITS),
        "<<" => (Binary::Shl, 5),
        ">>" => (Binary::Shr, 5),
        "+" => (Binary::Add, 6),
        "-" => (Binary::Sub, 6),
        "++" => (Binary::Concat, 6),
        "+%" => (Binary::WrapAdd, 6),
        "-%" => (Binary::WrapSub, 6),
        "*" => (Binary::Mul, 7),
        "/" => (Binary::Div, 7),
        "%" => (Binary::Rem, 7),
        "*%" => (Binary::WrapMul, 7),
        _ => return None,
    })
}

/// How tightly Rust binds a bit operator.
fn rust_level(op: Binary) -> Option<usize> {
    [Binary::BitOr, Binary::BitXor, Binary::BitAnd].iter().position(|&other| other == op)
}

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

    pub(super) fn operation(&mut self) -> Parsed<Expr> {
        self.operation_above(0)
    }

    fn binary_operator(&mut self) -> Option<(Binary, u8, usize)> {
        let token = self.peek()?;
        let (op, level, length) = match token.kind {
            Kind::Word if self.at_keyword(&token.text) => binary(&token.text).map(|(op, level)| (op, level, 1))?,
            _ => binary(self.operator_at(self.at)).map(|(op, level)| (op, level, self.operator_at(self.at).len()))?,
        };
        let starts_arm = op == Binary::BitOr && self.at_arm();
        // Without positions, `-> x  * -> *` is an implementation and then a tap.
        let starts_tap = op == Binary::Mul && self.operator_at(self.at + 1) == "->";
        (!starts_arm && !starts_tap).then_some((op, level, length))
    }

    pub(super) fn at_binary_operator(&mut self) -> bool {
        self.binary_operator().is_some_and(|(op, ..)| op != Binary::BitOr)
    }

    fn operation_above(&mut self, floor: u8) -> Parsed<Expr> {
        let depth = self.depth;
        let mut left = self.cast()?;
        let mut last: Option<(Binary, u8)> = None;
        while let Some((op, level, length)) = self.binary_operator().filter(|&(_, level, _)| level > floor) {
            let start = self.span();
            self.at += length;
            let fault =
                |code, message: &str, help: &str| Err(Diagnostic::error(code, self.since(start), message, help).into());
            match last {
                Some((_, COMPARISON)) if level == COMPARISON => {
                    return fault("PARSE003", "comparisons do not chain", "write `a < b and b < c`");
                }
                Some((before, BITS))
                    if rust_level(before).zip(rust_level(op)).is_some_and(|(before, now)| now > before) =>
                {
                    return fault(
                        "PARSE012",
                        "Koru and Rust would group these bit operators differently",
                        "add parentheses: `(a | b) & c` or `a | (b & c)`",
                    );
                }
                _ => last = Some((op, level)),
            }
            self.descend()?;
            let (span, right) = (left.span, self.operation_above(level)?);
            left = self.node(ExprKind::Binary(op, left.into(), right.into()), span);
        }
        self.depth = depth;
        Ok(left)
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let mut value = self.prefixed()?;
        while !self.token().starts_line
            && self.ahead(1).is_some_and(|next| !next.is_punct(':') && !next.is_punct(','))
            && self.eat_word("as")
        {
            self.descend()?;
            let (span, ty) = (value.span, self.cast_type()?);
            value = self.node(ExprKind::Cast(value.into(), ty.into()), span);
        }
        Ok(value)
    }

    pub(super) fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if let Some(rust) = self.rust_prefixed()? {
            return Ok(rust);
        }
        let operators = [('-', Unary::Neg), ('!', Unary::Not), ('~', Unary::Complement), ('&', Unary::Borrow)];
        let Some((_, op)) = operators
            .into_iter()
            .find(|(punct, _)| !matches!(self.operator_at(self.at), "->" | "!=") && self.eat_punct(*punct))
        else {
            return self.postfixed();
        };
        let operand = self.nested(Parser::prefixed)?;
        let kind = match operand.kind {
            // The sign is part of a typed literal, or `-128[i8]` would not fit.
            ExprKind::Typed(literal, ty) if op == Unary::Neg && matches!(literal.kind, ExprKind::Number(_)) => {
                ExprKind::Typed(self.node(ExprKind::Unary(op, literal), start).into(), ty)
            }
            ExprKind::Stated(literal, state) => {
                ExprKind::Stated(self.node(ExprKind::Unary(op, literal), start).into(), state)
            }
            _ => ExprKind::Unary(op, operand.into()),
        };
        Ok(self.node(kind, start))
    }

    fn postfixed(&mut self) -> Parsed<Expr> {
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
            } else if on_line && self.at_open(Delimiter::Bracket) {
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
                ExprKind::Record(self.inside(Delimiter::Brace, |parser| parser.entries_of(Parser::operation))?)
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

    /// A literal, with its `[type]` and its `<state>`.
    fn literal(&mut self, kind: ExprKind) -> Parsed<Expr> {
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

    fn array(&mut self) -> Parsed<ExprKind> {
        let start = self.span();
        let starts_type = |parser: &mut Parser| {
            parser.skip();
            parser.peek().is_some_and(|next| next.gap != Gap::Space && !matches!(next.kind, Kind::Punct('.' | ',')))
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
    fn anonymous(&mut self) -> Parsed<ExprKind> {
        if !self.at_operator(".") || !self.ahead(1).is_some_and(|next| next.kind == Kind::Word) {
            return self.list(false, Parser::operation).map(ExprKind::Array);
        }
        let entry = |parser: &mut Parser| {
            parser.expect(".", "write `.field = value`")?;
            let name = parser.name("the name of a field")?;
            parser.expect("=", "write `.field = value`")?;
            Ok(Entry { place: Some(Expr { span: name.span, kind: ExprKind::Name(name) }), value: parser.operation()? })
        };
        self.list(true, entry).map(ExprKind::Record)
    }

    /// The inside of a `const`, a seed or a write.
    pub fn entries(&mut self) -> Parsed<Vec<Entry>> {
        self.entries_of(Parser::expression)
    }

    fn entries_of(&mut self, value: fn(&mut Parser) -> Parsed<Expr>) -> Parsed<Vec<Entry>> {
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
        let mut place = Expr { kind: ExprKind::Name(self.name("a name")?), span: self.since(start) };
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

pub fn tor_in_expression(tor: &str, span: Span) -> Diagnostic {
    let help = format!("make it a step and bind its result: `{tor}(..): value |> ...`");
    Diagnostic::error("KORU104", span, format!("`{tor}` is called inside an expression"), help)
}
