//! The header of a tor: its parameters and its branches.

use proc_macro2::{Delimiter, TokenStream};

use super::ast::{Branch, Declaration, Effect, Field};
use super::{Kind, Parsed, Parser, Token};
use crate::diagnostic::Diagnostic;
use crate::ir::Need;
use crate::name::Name;

impl Parser {
    pub(super) fn declaration(&mut self, visibility: TokenStream, public: bool, is_async: bool) -> Parsed<Declaration> {
        self.refuse_discard("the name of the tor")?;
        let name = self.dotted("the name of the tor")?;
        let generics = if self.in_rust() && self.at_operator("<") {
            self.angles()?.interior().to_rust()
        } else {
            TokenStream::new()
        };
        if self.token().opens(Delimiter::Brace) {
            self.continue_line();
        }
        if !self.at_open(Delimiter::Brace) {
            return self.expected(
                "`{`",
                &format!("parameters stand in braces: `tor {name} {{ n: i64 }}`, or `tor {name} {{}}`"),
            );
        }
        let params = self.inside(Delimiter::Brace, |parser| parser.list(true, |parser| parser.field(true)))?;
        let result = if self.eat("->") { Some(self.ty()?) } else { None };
        let predicates = self.predicates();
        let (mut effects, mut terminals) = (Vec::<Effect>::new(), Vec::new());
        let mut open_effect: Option<Token> = None;
        while self.at < self.end && matches!(self.operator_at(self.at), "|" | "!") {
            self.continue_line();
            let marker = self.skip().first().clone();
            let branch = self.branch(&marker)?;
            if marker.is_punct('!') {
                let resume = if !self.at_unplaced_item() && self.eat("->") { Some(self.ty()?) } else { None };
                effects.push(Effect { pulse: branch, resume, answers: Vec::new() });
                open_effect = Some(marker);
                continue;
            }
            let fault =
                |message: &str, help: &str| Err(Diagnostic::error("PARSE003", branch.name.span, message, help).into());
            match effects
                .last_mut()
                .zip(open_effect.as_ref())
                .filter(|(effect, bang)| self.is_answer(&name, effect, bang, &marker, &branch))
            {
                Some((effect, _)) if effect.resume.is_some() => {
                    return fault(
                        "an effect resumes with a value or with answers, not both",
                        "to declare a terminal, put it on its own line, level with the `!`",
                    );
                }
                Some(_) if branch.need != Need::Required => {
                    return fault(
                        "an answer cannot be optional",
                        "to declare a terminal, put it on its own line, level with the `!`",
                    );
                }
                Some((effect, _)) => effect.answers.push(branch),
                None if result.is_some() => {
                    return fault(
                        "a tor has terminals or a result, not both",
                        "remove the `-> type`, or the terminals",
                    );
                }
                None => {
                    terminals.push(branch);
                    open_effect = None;
                }
            }
        }
        Ok(Declaration { visibility, public, is_async, name, generics, predicates, params, result, effects, terminals })
    }

    /// A `where` clause runs to the end of its line.
    fn predicates(&mut self) -> TokenStream {
        if self.in_rust() && self.token().is_word("where") {
            self.continue_line();
        }
        if !self.in_rust() || !self.eat_word("where") {
            return TokenStream::new();
        }
        let start = self.at;
        while self.peek().is_some() && !matches!(self.operator_at(self.at), "|" | "!") && !self.at_unplaced_item() {
            if self.at_operator("<") && self.attempt(Parser::angles).is_some() {
                continue;
            }
            self.skip();
        }
        self.snippet_from(start).to_rust()
    }

    fn is_answer(&self, tor: &Name, effect: &Effect, bang: &Token, bar: &Token, branch: &Branch) -> bool {
        let same_line = bar.line == bang.line && bar.column > bang.column;
        if self.placed() {
            return same_line
                || bar.starts_line && bar.column > bang.column
                || !bar.starts_line && !effect.answers.is_empty();
        }
        effect.resume.is_none()
            && branch.need == Need::Required
            && (same_line || self.is_armed_but_never_reached(tor, &branch.name))
    }

    /// Without positions, the implementation tells: it arms an answer, and it ends in a terminal. Whichever is
    /// wrong cannot compile, so this never changes what a program means.
    fn is_armed_but_never_reached(&self, tor: &Name, branch: &Name) -> bool {
        let mut scan = Parser::new(&super::Snippet { tokens: self.tokens.clone(), range: self.at..self.end });
        let (mut inside, mut armed) = (false, false);
        while scan.at < scan.end {
            let operator = scan.operator_at(scan.at).to_string();
            scan.at += operator.len();
            let Some(name) = scan.attempt(|parser| parser.dotted("")) else {
                scan.at += usize::from(operator.is_empty());
                continue;
            };
            match (&*operator, scan.at_operator("=")) {
                (_, true) if inside => break,
                (_, true) => inside = name == *tor,
                ("=>", _) if inside && name == *branch => return false,
                ("|", _) => armed |= inside && name == *branch,
                _ => {}
            }
        }
        armed
    }

    fn branch(&mut self, marker: &Token) -> Parsed<Branch> {
        let need = match self.eat_punct('?') {
            true if marker.is_punct('|') && self.eat_punct('!') => Need::Panics,
            true => Need::Optional,
            false => Need::Required,
        };
        let name = self.new_name("the name of a branch")?;
        let ends = self.peek().is_none()
            || matches!(self.operator_at(self.at), "|" | "!" | "->" | "|>" | "=>")
            || self.at_unplaced_item();
        let payload = if ends { None } else { Some(self.ty()?) };
        Ok(Branch { attributes: marker.attribute_tokens(), need, name, payload })
    }

    /// `name: type`, which may be `mut` and have a default if it is a parameter.
    pub(super) fn field(&mut self, is_param: bool) -> Parsed<Field> {
        let attributes = self.token().attribute_tokens();
        let mutable = is_param
            && self.in_rust()
            && self.ahead(1).is_some_and(|next| next.kind == Kind::Word)
            && self.eat_word("mut");
        let name = self.new_name("a name")?;
        self.expect(":", &format!("give `{name}` a type, as in `{name}: i64`"))?;
        let ty = self.ty()?;
        let default = if self.eat("=") { Some(self.expression()?) } else { None };
        if default.is_some() && !is_param {
            let message = format!("the field `{name}` cannot have a default");
            return Err(Diagnostic::error(
                "PARSE011",
                name.span,
                message,
                "only parameters have defaults; remove the `= value`",
            )
            .into());
        }
        Ok(Field { attributes, mutable, name, ty, default })
    }
}
