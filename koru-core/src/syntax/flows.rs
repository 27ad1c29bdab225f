//! Chains, steps and arms, and the layout rule that says which call an arm belongs to.
//!
//! The stack of open chains in the language reference is the call stack here: a chain reads the lines that are deeper
//! than its arm, and leaves the rest to the chain around it.

use proc_macro2::Delimiter;

use super::ast::{Arg, Arm, Call, Callee, Chain, Expr, ExprKind, Marker, Qualified, Step, StepKind};
use super::{Gap, Kind, Parsed, Parser, Placement};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Where the arm that a chain is the body of stands.
#[derive(Clone, Copy)]
pub(super) enum Opening {
    Column(u32),
    MidLine,
}

impl Parser {
    /// A chain that starts with a step, and stays open until the next item.
    pub fn chain(&mut self) -> Parsed<Chain> {
        let first = self.step(None)?;
        self.extend(Chain { steps: vec![first] }, None)
    }

    /// A chain that starts with `|>`, `->` or `=>`.
    pub(super) fn continuation(&mut self, opening: Option<Opening>) -> Parsed<Chain> {
        self.nested(|parser| parser.extend(Chain::default(), opening))
    }

    /// All that is left, as one flow in which layout starts afresh.
    pub fn flow(&mut self) -> Parsed<Chain> {
        self.outside = true;
        self.continue_line();
        if self.at == self.end {
            return Ok(Chain::default());
        }
        if matches!(self.operator_at(self.at), "->" | "=>") { self.continuation(None) } else { self.chain() }
    }

    fn extend(&mut self, mut chain: Chain, opening: Option<Opening>) -> Parsed<Chain> {
        // The steps from this one on stand on the line that is being read.
        let mut on_line = 0;
        while self.at < self.end {
            let is_step = matches!(self.operator_at(self.at), "|>" | "->" | "=>");
            if !is_step && !matches!(self.operator_at(self.at), "|" | "!") {
                break;
            }
            let (starts_line, column) = (self.at_break(), self.token().column);
            match opening {
                Some(Opening::Column(arm)) if starts_line && column <= arm => break,
                Some(Opening::MidLine) if starts_line || !is_step => break,
                // An editor's best guess at a step after an ending is a join.
                Some(_) if self.tokens.placement == Placement::Editor && finished(&chain).is_some() => break,
                _ if starts_line => on_line = chain.steps.len(),
                _ => {}
            }
            self.continue_line();
            if is_step {
                self.check_step(&chain, opening)?;
                chain.steps.push(self.next_step()?);
                continue;
            }
            let marker = self.span();
            let called_on_line = chain.steps[on_line..].iter().any(|step| step.call().is_some());
            if chain.steps.is_empty() {
                break;
            } else if !starts_line && !called_on_line {
                let help = "put it on a line of its own, under the call that it belongs to";
                return Err(Diagnostic::error(
                    "PARSE003",
                    marker,
                    "this arm has no call to its left on this line",
                    help,
                )
                .into());
            }
            let arm = self.arm(if starts_line { Opening::Column(column) } else { Opening::MidLine })?;
            match chain.last_call_mut() {
                Some(call) => call.arms.push(arm),
                None => {
                    let help = "move it left, level with the arms of the call that it belongs to";
                    return Err(Diagnostic::error(
                        "KORU105",
                        arm.span,
                        "this arm stands under something that makes no call",
                        help,
                    )
                    .into());
                }
            }
        }
        Ok(chain)
    }

    /// Whether the step whose operator is here may follow `chain`.
    fn check_step(&self, chain: &Chain, opening: Option<Opening>) -> Parsed<()> {
        let fault =
            |code, message: &str, help: &str| Err(Diagnostic::error(code, self.whole_span(), message, help).into());
        let finished = finished(chain);
        let unsure = self.tokens.placement == Placement::Untrusted && opening.is_some() && !chain.steps.is_empty();
        if unsure && (self.token().starts_line || finished.is_some()) {
            let help = "positions cannot be trusted in this block; put the call and its arms, or the arm's body, in parentheses";
            fault("PARSE002", "this step may continue the arm before it, or follow all the arms", help)
        } else if let Some(what) = finished {
            fault(
                "PARSE003",
                &format!("nothing can follow {what} in its chain"),
                "remove this step, or move it left so that it follows all the arms",
            )
        } else if self.token().attributes.iter().any(|attribute| !attribute.stream().to_string().starts_with("doc")) {
            fault("PARSE003", "an attribute cannot stand on a step", "put it on a tor, an arm or a tap")
        } else {
            Ok(())
        }
    }

    fn next_step(&mut self) -> Parsed<Step> {
        let start = self.span();
        let operator = self.operator_at(self.at).to_string();
        self.at += 2;
        let span = self.since(start);
        if operator == "|>" {
            self.continue_line();
            return self.step(Some(span));
        }
        if operator == "=>" {
            let branch = self.name("the name of a branch")?;
            let ends = self.peek().is_none()
                || self.at_arm()
                || matches!(self.operator_at(self.at), "|" | "|>" | "->" | "=>")
                || self.at_unplaced_item();
            let payload = if ends { None } else { Some(self.expression_or_range()?) };
            return Ok(Step { kind: StepKind::Finish { branch, payload }, span });
        }
        let returned_call = self.attempt(|parser| {
            let is_tor = |name: Qualified, parser: &Parser| {
                !parser.in_rust() || name.module.is_some() || parser.tokens.declared.contains(&*name.name.key)
            };
            let named = parser.lookahead(|parser| {
                let known = parser.qualified("").is_ok_and(|name| !name.name.is("quote") && is_tor(name, parser));
                parser.tag();
                known && parser.at_open(Delimiter::Parenthesis)
            });
            let call = if named { parser.call()? } else { return parser.expected("", "") };
            let whole = parser.peek().is_none()
                || parser.at_arm()
                || matches!(parser.operator_at(parser.at), "|>" | "->" | "=>")
                || parser.at_unplaced_item();
            if whole { Ok(call) } else { parser.expected("", "") }
        });
        Ok(match returned_call {
            Some(call) => Step { span: call.span, kind: StepKind::Call(Call { returned: Some(span), ..call }.into()) },
            None => Step { kind: StepKind::Return(self.expression_or_range()?), span },
        })
    }

    /// One step. `pipe` is the `|>` before it.
    fn step(&mut self, pipe: Option<Span>) -> Parsed<Step> {
        let start = self.span();
        let in_rust = self.in_rust();
        let value = |span| {
            let help = if in_rust {
                "write `-> value` to give a result, `=> branch value` to end in a branch, or `{ .. }` around Rust"
            } else {
                "write `-> value` to give a result, or `=> branch value` to end in a branch"
            };
            Err(Diagnostic::error("KORU103", span, "`|>` is followed by a step, never by a value", help).into())
        };
        let kind = if self.at_operator("~") {
            return Err(
                Diagnostic::error("PARSE001", start, "`~` may stand only in front of an item", "remove it").into()
            );
        } else if let Some(pipe) = pipe.filter(|_| self.at_value()) {
            return value(pipe);
        } else if self.eat_word("_") {
            StepKind::Discard
        } else if self.eat("@") {
            StepKind::Jump { label: self.name("the name of a label")?, args: self.arguments()? }
        } else if self.at_open(Delimiter::Parenthesis) {
            StepKind::Group(self.inside(Delimiter::Parenthesis, |parser| {
                if parser.at == parser.end { parser.chain() } else { parser.flow() }
            })?)
        } else {
            let mut call = self.call()?;
            if let Some(pipe) = pipe.filter(|_| self.at_binary_operator()) {
                return value(pipe);
            }
            if self.eat(":") {
                call.bind = Some(self.pattern()?);
            }
            return Ok(Step { span: call.span, kind: StepKind::Call(call.into()) });
        };
        Ok(Step { kind, span: self.since(start) })
    }

    /// Whether what stands here can start a value, but not a step.
    pub(super) fn at_value(&self) -> bool {
        match self.peek().map(|token| (&token.kind, &*token.text)) {
            Some((Kind::Word, word)) => matches!(word, "true" | "false" | "null"),
            Some((Kind::Open(Delimiter::Brace), _)) => !self.in_rust(),
            Some((Kind::Punct(_), _)) => matches!(self.operator_at(self.at), "-" | "." | "&"),
            Some((kind, _)) => matches!(kind, Kind::Number(_) | Kind::Str(_) | Kind::Char(_)),
            None => false,
        }
    }

    /// A call up to its bind.
    pub(super) fn call(&mut self) -> Parsed<Call> {
        let annotations = self.annotations()?;
        let label = if self.eat("#") { Some(self.name("the name of a label")?) } else { None };
        let start = self.span();
        let callee = self.callee()?;
        let (mut tag, mut args, mut block) = (None, Vec::new(), None);
        if !matches!(callee, Callee::Rust(_)) {
            (tag, args) = (self.tag(), self.arguments()?);
        }
        let span = self.since(start);
        if !matches!(callee, Callee::Rust(_)) {
            block = self.block();
        }
        let mut awaited = None;
        if self.in_rust()
            && self.token().is_punct('.')
            && self.at < self.end
            && self.tokens.list[self.at + 1].is_word("await")
        {
            self.at += 2;
            awaited = Some(self.since(self.tokens.list[self.at - 2].span));
        }
        if matches!(callee, Callee::Rust(_)) && (awaited.is_some() || self.at_operator("?") || self.at_operator(".")) {
            let help = "put all of it in braces, as in `{ writeln!(out)? }`";
            return Err(Diagnostic::error(
                "PARSE003",
                awaited.unwrap_or(self.span()),
                "a Rust step is a block or one macro call",
                help,
            )
            .into());
        }
        Ok(Call {
            annotations,
            label,
            callee,
            tag,
            args,
            block,
            awaited,
            bind: None,
            arms: Vec::new(),
            returned: None,
            span,
        })
    }

    fn callee(&mut self) -> Parsed<Callee> {
        let start = self.at;
        if self.eat_word("if") {
            if !self.at_open(Delimiter::Parenthesis) {
                return self.expected("`(`", "the condition stands in parentheses: `if(n > 0)`");
            }
            return Ok(Callee::Named(Qualified { module: None, name: self.name_from(start) }));
        }
        if let Some(watch) = self.attempt(Parser::module_as_call) {
            return Ok(Callee::Named(watch));
        }
        if self.in_rust() {
            if self.at_open(Delimiter::Brace) || self.at_open(Delimiter::None) {
                return Ok(Callee::Rust(self.skip()));
            }
            if let Some(callee) = self.attempt(Parser::rust_callee) {
                return Ok(callee);
            }
        }
        if !self.at_name() && !self.at_operator("$") {
            let is_comment = self.at_operator("/") && self.ahead(1).is_some_and(|next| next.is_punct('*'));
            let help = if is_comment {
                "there is no block comment; start each line with `//`"
            } else {
                "write a call such as `f(x)`, a jump such as `@again`, or `_` to do nothing"
            };
            return self.expected("a step", help);
        }
        self.qualified("a step").map(Callee::Named)
    }

    fn arguments(&mut self) -> Parsed<Vec<Arg>> {
        if !self.at_open(Delimiter::Parenthesis) || self.outside && self.token().starts_line {
            return Ok(Vec::new());
        }
        self.inside(Delimiter::Parenthesis, |parser| parser.list(false, Parser::argument))
    }

    pub fn argument(&mut self) -> Parsed<Arg> {
        let label = self.attempt(|parser| parser.name("").and_then(|name| parser.expect(":", "").map(|()| name)));
        let (start, span) = (self.at, self.span());
        let element = self.attempt(|parser| parser.name("").and_then(|name| parser.expect("=>", "").map(|()| name)));
        let mut value = self.expression_or_range()?;
        if let Some(element) = element {
            value = Expr { kind: ExprKind::Lambda(element, value.into()), span: self.since(span) };
        }
        Ok(Arg { label, value, tokens: self.snippet_from(start) })
    }

    pub(super) fn arm(&mut self, opening: Opening) -> Parsed<Arm> {
        let token = self.skip().first().clone();
        let marker = if token.is_punct('!') { Marker::Effect } else { Marker::Terminal };
        let start = self.at;
        let head = self.head()?;
        let (tokens, span) = (self.snippet_from(start), self.since(token.span));
        if self.at_break() && self.token().is_word("when") && self.token().column > token.column {
            self.continue_line();
        }
        let guard = if self.eat_word("when") { Some(self.expression()?) } else { None };
        let body = self.continuation(Some(opening))?;
        if body.steps.is_empty() {
            let help = if self.in_rust() && self.peek().is_some() && self.at_operator("|") {
                "alternatives stand in parentheses, as in `| (A | B)`"
            } else {
                "write `|> step`, `-> value` or `=> branch`; `|> _` does nothing"
            };
            return self.expected("the body of this arm", help);
        }
        Ok(Arm { attributes: token.attribute_tokens(), marker, head, tokens, guard, body, span })
    }

    /// Whether the `|` or `!` here starts an arm, not an operator.
    pub(super) fn at_arm(&mut self) -> bool {
        let spaced_not = |parser: &Parser| {
            parser.at_operator("!")
                && parser.ahead(1).is_some_and(|next| next.gap != Gap::None || next.kind != Kind::Word)
        };
        (self.at_operator("|") || spaced_not(self))
            && self.outside
            && self.lookahead(|parser| {
                parser.at += 1;
                parser.head().is_ok() && parser.at_arm_body()
            })
    }

    pub(super) fn at_arm_body(&self) -> bool {
        self.at_keyword("when") || self.peek().is_some() && matches!(self.operator_at(self.at), "|>" | "->" | "=>")
    }
}

/// What ends `chain`, if no step can follow.
fn finished(chain: &Chain) -> Option<&'static str> {
    chain.steps.last().and_then(|last| match &last.kind {
        StepKind::Discard => Some("`_`"),
        StepKind::Jump { .. } => Some("a jump"),
        StepKind::Return(_) | StepKind::Finish { .. } => Some("an ending"),
        StepKind::Call(call) if call.returned.is_some() => Some("an ending"),
        StepKind::Call(_) | StepKind::Group(_) => None,
    })
}
