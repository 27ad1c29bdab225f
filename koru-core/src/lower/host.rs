//! Rust inside a flow. Lowering finds which Koru names it uses and how it can leave, and judges nothing else.

use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Literal, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::Lowerer;
use super::constants::Constant;
use super::fragments::{with_inserts, with_variables};
use super::scope::{Scope, Within};
use crate::emit::rust_ident;
use crate::ir::{Expr, ExprKind, Field, HostCode, HostExit, HostPart, Op, Type};
use crate::name::Name;
use crate::rust_code::{self, Exit};
use crate::source::Span;
use crate::syntax::ast::{self, Part};
use crate::syntax::tor_in_expression;

/// A Rust expression that is being put together.
#[derive(Default)]
struct Builder {
    code: HostCode,
    operands: Vec<Expr>,
}

impl Builder {
    fn operand(&mut self, value: Expr) -> usize {
        self.operands.push(value);
        self.operands.len() - 1
    }
}

fn host(parts: Vec<HostPart>, operands: Vec<Expr>, span: Span) -> Expr {
    let code = HostCode { parts, inert: true, ..HostCode::default() };
    Expr { kind: ExprKind::Host(Rc::new(code), operands), ty: Type::Inferred, span }
}

impl Lowerer<'_> {
    /// A name that Koru does not bind, with the hygiene of where it is written.
    pub fn rust_name(&self, name: &Name) -> TokenStream {
        let span = self.sources.rust_span(name.span);
        if matches!(&*name.key, "self" | "Self" | "_") {
            Ident::new(&name.key, span)
        } else {
            rust_ident(&name.key, span)
        }
        .into_token_stream()
    }

    /// Rust that only reads.
    pub fn rust_leaf(&self, tokens: TokenStream, span: Span) -> Expr {
        host(vec![HostPart::Tokens(tokens)], Vec::new(), span)
    }

    pub fn rust_char(&self, value: char, span: Span) -> Expr {
        let mut literal = Literal::character(value);
        literal.set_span(self.sources.rust_span(span));
        self.rust_leaf(literal.into_token_stream(), span)
    }

    pub fn rust_field(&self, base: Expr, field: &Name) -> Expr {
        let (name, span) = (self.rust_name(field), base.span);
        host(
            vec![HostPart::Place(0), HostPart::Tokens(quote_spanned!(self.sources.rust_span(field.span)=> .#name))],
            vec![base],
            span,
        )
    }

    pub fn rust_borrow(&self, value: Expr, span: Span) -> Expr {
        host(
            vec![HostPart::Tokens(quote_spanned!(self.sources.rust_span(span)=> &)), HostPart::Place(0)],
            vec![value],
            span,
        )
    }

    pub fn rust_saturating_successor(&self, value: Expr) -> Expr {
        let (span, at) = (value.span, self.sources.rust_span(value.span));
        let operands = vec![HostPart::Value(0), HostPart::Tokens(quote_spanned!(at=> , 1))];
        let function = HostPart::Tokens(quote_spanned!(at=> ::core::primitive::usize::saturating_add));
        host(vec![function, HostPart::Group(Delimiter::Parenthesis, at, operands)], vec![value], span)
            .converted(&Type::USIZE)
    }

    pub fn rust_repeat(&self, operands: Vec<Expr>, span: Span) -> Expr {
        let at = self.sources.rust_span(span);
        let parts = vec![HostPart::Value(0), HostPart::Tokens(quote_spanned!(at=> ;)), HostPart::Value(1)];
        host(vec![HostPart::Group(Delimiter::Bracket, at, parts)], operands, span)
    }

    pub fn rust_range(&mut self, bounds: [&ast::Expr; 2], inclusive: bool, span: Span, scope: &Scope) -> Expr {
        let at = self.sources.rust_span(span);
        let dots = if inclusive { quote_spanned!(at=> ..=) } else { quote_spanned!(at=> ..) };
        let operands = self.unjoined(&bounds, Some(&Type::Inferred), scope);
        let generated = proc_macro2::Span::mixed_site().located_at(at);
        host(
            vec![HostPart::Group(
                Delimiter::Parenthesis,
                generated,
                vec![HostPart::Value(0), HostPart::Tokens(dots), HostPart::Value(1)],
            )],
            operands,
            span,
        )
    }

    pub fn rust_call(&mut self, callee: &ast::Expr, arguments: &Part, span: Span, scope: &Scope) -> Expr {
        fn dotted(expr: &ast::Expr) -> Option<String> {
            match &expr.kind {
                ast::ExprKind::Name(name) => Some(name.to_string()),
                ast::ExprKind::Field(base, name) => Some(format!("{}.{name}", dotted(base)?)),
                _ => None,
            }
        }
        let name = Name::new(&dotted(callee).unwrap_or_else(|| "this".into()), callee.span);
        let is_tor =
            self.namespace(scope.module).tors.contains_key(&name.key) || self.effect_named(&name, scope).is_some();
        if !scope.in_rust || is_tor && scope.find(&name.key).is_none() {
            self.report(tor_in_expression(&name.text, span));
            return Expr::error(span);
        }
        self.rust_expr(&[Part::Place(callee.clone().into()), arguments.clone()], span, scope)
    }

    pub fn rust_expr(&mut self, written: &[Part], span: Span, scope: &Scope) -> Expr {
        let mut builder = Builder::default();
        builder.code.parts = self.parts(written, &mut builder, span, scope);
        builder.code.inert = written.iter().all(|part| matches!(part, Part::Plain(_) | Part::Place(_)));
        Expr { kind: ExprKind::Host(Rc::new(builder.code), builder.operands), ty: Type::Inferred, span }
    }

    fn parts(&mut self, written: &[Part], builder: &mut Builder, span: Span, scope: &Scope) -> Vec<HostPart> {
        let mut parts = Vec::new();
        for part in written {
            let mut operand = |value: &ast::Expr| builder.operand(self.expr(value, Some(&Type::Inferred), scope));
            parts.push(match part {
                Part::Plain(tokens) => HostPart::Tokens(tokens.clone()),
                Part::Value(value) => HostPart::Value(operand(value)),
                Part::Place(value) => HostPart::Place(operand(value)),
                Part::Try(value, mark) => {
                    let part = HostPart::Try(operand(value), self.sources.rust_span(*mark));
                    builder.code.exit = self.exit(true, *mark, scope);
                    part
                }
                Part::Group(delimiter, at, inner) => {
                    HostPart::Group(*delimiter, *at, self.parts(inner, builder, span, scope))
                }
                Part::Code(tokens) => {
                    parts.extend(self.code(tokens, builder, span, scope));
                    continue;
                }
            });
        }
        parts
    }

    fn code(&mut self, written: &TokenStream, builder: &mut Builder, span: Span, scope: &Scope) -> Vec<HostPart> {
        let mut inserts = Vec::new();
        let tokens = match scope.expansion {
            Some(_) => {
                with_variables(written.clone(), scope, &mut |variable, name| inserts.push((variable.clone(), name)))
            }
            None => written.clone(),
        };
        self.mention(&tokens, builder, span, scope);
        if !self.find_exits(&tokens, builder, span, scope) {
            let split = with_inserts(written, scope, self.sources, span);
            return split
                .map_or_else(|| vec![HostPart::Tokens(tokens)], |split| self.parts(&split, builder, span, scope));
        }
        for (variable, name) in inserts {
            let alias = Name::new(&variable.to_string(), self.sources.add_token(variable.span(), span));
            if builder.code.aliases.iter().all(|(known, _)| *known != alias) {
                let operand =
                    builder.operand(self.inserted_value(&Name::new(&name, alias.span), Some(&Type::Inferred), scope));
                builder.code.aliases.push((alias, operand));
            }
        }
        vec![HostPart::Leaving(tokens)]
    }

    /// Makes each binding, constant and label that `tokens` name visible to them.
    fn mention(&mut self, tokens: &TokenStream, builder: &mut Builder, span: Span, scope: &Scope) {
        let mut words: Vec<(String, proc_macro2::Span, Vec<String>)> = Vec::new();
        rust_code::mentions(tokens.clone(), &mut |word, at, field| {
            let is_koru = scope.find(word).is_some()
                || scope.label(word).is_some()
                || self.namespace(scope.module).constants.contains_key(word)
                || self.is_store_name(&Name::new(word, span), scope);
            match words.iter_mut().find(|known| known.0 == word) {
                Some(known) => known.2.extend(field.map(Ident::to_string)),
                None if is_koru => words.push((word.into(), at, field.iter().map(ToString::to_string).collect())),
                None => {}
            }
        });
        for (word, at, fields) in words {
            let name = Name::new(&word, self.sources.add_token(at, span));
            let bound = || scope.find(&word).map(|binding| binding.value.clone());
            let value = match (self.store_alias(&name, &fields, scope).or_else(bound), scope.label(&word)) {
                (Some(value), _) => value,
                (_, Some(label)) => {
                    let read =
                        label.contract.params.iter().zip(&label.vars).filter(|(param, _)| {
                            fields.iter().any(|field| param.name.is(field.trim_start_matches("r#")))
                        });
                    let (fields, values): (Vec<_>, Vec<_>) = read
                        .map(|(param, &var)| {
                            (Field::new(param.name.clone(), param.slot.ty.clone()), self.program.read(var, span))
                        })
                        .unzip();
                    if fields.is_empty() {
                        continue;
                    }
                    Expr::op(Op::Record((0..fields.len()).collect()), values, Type::record(fields), span)
                }
                _ => match self.constant(&name, scope.module) {
                    Some(Constant::Number(number)) => self.number(number, Some(&Type::Inferred), span),
                    Some(Constant::Typed(value)) => value,
                    _ => continue,
                },
            };
            match value.as_local().filter(|&local| self.program[local].name == name) {
                Some(local) => {
                    self.program[local].named = true;
                    builder.code.mentions.push(local);
                }
                None => {
                    let operand = builder.operand(value);
                    builder.code.aliases.push((name, operand));
                }
            }
        }
    }

    /// Records how `tokens` await or leave, and tells whether they leave.
    fn find_exits(&mut self, tokens: &TokenStream, builder: &mut Builder, span: Span, scope: &Scope) -> bool {
        let mut leaves = false;
        rust_code::exits(tokens.clone(), &mut |exit, at| {
            match exit {
                Exit::Await => builder.code.awaits = true,
                Exit::Break => {
                    let at = self.sources.add_token(at, span);
                    self.error(
                        "KORU102",
                        at,
                        "`break` and `continue` cannot leave a Rust step",
                        "end the flow with `->` or `=>`, or stop a `for` with `keep:`",
                    );
                }
                Exit::Try(_) | Exit::Return(_) => {
                    let at = self.sources.add_token(at, span);
                    builder.code.exit = self.exit(matches!(exit, Exit::Try(_)), at, scope);
                    leaves = true;
                }
            }
            None
        });
        leaves
    }

    /// Where a `?`, or else a `return`, goes from here.
    fn exit(&mut self, is_try: bool, span: Span, scope: &Scope) -> Option<HostExit> {
        let (message, help) = match scope.within {
            Within::Statement => return Some(HostExit::Function),
            Within::Tor(tor, label) if is_try => {
                let ending = &self.program[tor].contract.ending;
                let from = ending.branches.iter().position(|branch| branch.from);
                if from.is_some()
                    || ending.result.as_ref().is_some_and(|slot| matches!(slot.ty, Type::Host(_) | Type::Optional(_)))
                {
                    return Some(HostExit::Tor(label, from));
                }
                (
                    format!("`?` has no way to end `{}`", self.program[tor].name),
                    "mark one terminal `#[from]`, or give the tor a `-> Result` or `-> Option`",
                )
            }
            Within::Tor(..) => ("`return` cannot leave a tor".into(), "end it with `-> value` or `=> branch`"),
            Within::Observer | Within::Test | Within::Declaration => (
                "`?` and `return` have nothing to leave here".into(),
                "handle the failure with `| ok` and `| err` arms",
            ),
        };
        self.error("KORU102", span, message, help);
        None
    }
}
