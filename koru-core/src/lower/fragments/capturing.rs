//! Where fragments come from: `quote`, and the arguments of `Expression` and `Source` parameters.

use std::cell::OnceCell;
use std::rc::Rc;

use proc_macro2::Delimiter;

use super::quotes::{Quote, inserted_names, is_bracketed};
use crate::diagnostic::nearest;
use crate::fold::is_comptime;
use crate::ir::{Expr, ExprKind, Fragment, FragmentKind, Op, Type, Value};
use crate::lower::Lowerer;
use crate::lower::scope::Scope;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, Binary};
use crate::syntax::{Kind, Parser, Snippet};

impl Lowerer<'_> {
    pub fn quote(&mut self, kind: FragmentKind, tokens: &Snippet, span: Span, scope: &Scope) -> Expr {
        if !self.state.current.is_some_and(|tor| is_comptime(&self.program, tor)) {
            let help = "move it into a `[comptime]` tor that gives `-> Expression` or `-> Source`";
            return self.refuse(
                "KORU314",
                span,
                "a quote can stand only in the implementation of a `[comptime]` tor",
                help,
            );
        }
        // A quote inside a quote may also insert what the outer one does.
        let inserts = inserts_of(tokens, |key| {
            scope.find(key).map(|binding| binding.value.clone()).or_else(|| scope.inserted(key).cloned())
        });
        self.check_inserts(tokens, &inserts, scope);
        let (types, values) = inserts.into_iter().map(|(name, value)| ((name, value.ty.clone()), value)).unzip();
        let quote = self.add_quote(kind, tokens, types, self.without_bindings(scope));
        Expr::op(Op::Quote(quote), values, Type::Fragment(kind), span)
    }

    /// The argument of a fragment parameter: the tokens of an argument, or a block with its braces.
    pub fn captured_syntax(&mut self, written: &Snippet, kind: FragmentKind, scope: &Scope) -> Expr {
        let is_block = kind == FragmentKind::Source && is_bracketed(written, Delimiter::Brace);
        let (tokens, ty) = (if is_block { written.interior() } else { written.clone() }, Type::Fragment(kind));
        if let Some(value) = self.fragment_argument(&tokens, scope) {
            if value.ty == ty || value.ty == Type::Error {
                return value;
            }
            if !is_block {
                let help = "an `Expression` is written `quote(..)`, and a `Source` `quote { .. }`";
                return self.refuse("TYPE003", value.span, format!("expected `{ty}`, found `{}`", value.ty), help);
            }
        }
        let inserts = inserts_of(&tokens, |key| scope.inserted(key).cloned());
        let literal = |value: &Expr| if let ExprKind::Const(value) = &value.kind { value.clone() } else { Value::Null };
        let (types, values) =
            inserts.iter().map(|(name, value)| ((name.clone(), value.ty.clone()), literal(value))).unzip();
        let quote = self.add_quote(kind, &tokens, types, scope.clone());
        Expr::constant(Value::Fragment(Rc::new(Fragment::new(quote, values))), ty, written.span())
    }

    /// The value of an argument that already is a fragment.
    fn fragment_argument(&mut self, tokens: &Snippet, scope: &Scope) -> Option<Expr> {
        let written = Parser::all(tokens, Parser::expression).ok().filter(|written| may_be_fragment(written, scope))?;
        if let Some(key) = written.name().and_then(|name| name.key.strip_prefix('$')) {
            return scope.inserted(key).cloned();
        }
        let known = self.faults.len();
        let value = self.expr(&written, None, scope);
        if matches!(value.ty, Type::Fragment(_)) || matches!(written.kind, ast::ExprKind::Quote(..)) {
            return Some(value);
        }
        self.faults.truncate(known);
        None
    }

    fn add_quote(&mut self, kind: FragmentKind, tokens: &Snippet, inserts: Vec<(Name, Type)>, scope: Scope) -> usize {
        let quote =
            Quote { kind, tokens: tokens.clone(), scope, home: self.state.current, inserts, node: OnceCell::new() };
        self.state.fragments.quotes.add(quote)
    }

    /// What a name can mean in `scope` once the flow around it is gone.
    pub(super) fn without_bindings(&self, scope: &Scope) -> Scope {
        let mut bare = Scope::new(scope.module, scope.in_rust);
        bare.expansion = scope.expansion.clone();
        bare
    }

    fn check_inserts(&mut self, tokens: &Snippet, inserts: &[(Name, Expr)], scope: &Scope) {
        let has_no_literal = |ty: &Type| matches!(ty, Type::Source(_) | Type::Handle(_));
        for (name, value) in inserts.iter().filter(|(_, value)| value.ty.any(&has_no_literal)) {
            let help = "insert a number, a boolean, a string, an array, a record or a fragment";
            self.error("KORU314", tokens.span(), format!("`${name}` is a `{}`, which has no literal", value.ty), help);
        }
        // The names of an inner quote are bound only once the outer one is inserted.
        if tokens.list().iter().any(|token| token.is_word("quote")) {
            return;
        }
        for pair in tokens.list().windows(2).filter(|pair| pair[0].is_punct('$') && pair[1].kind == Kind::Word) {
            let word = &*pair[1].text;
            if !inserts.iter().any(|(name, _)| {
                name.key.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
            }) {
                let names = scope.bindings().map(|binding| &binding.name);
                let help = nearest(word, names, "`$` inserts a parameter or a binding; a constant needs no `$`");
                self.error(
                    "KORU108",
                    pair[0].span.to(pair[1].span),
                    format!("there is no binding `{word}` to insert"),
                    help,
                );
            }
        }
    }
}

impl Scope {
    /// The literal that `$key` stands for here.
    pub(super) fn inserted(&self, key: &str) -> Option<&Expr> {
        self.expansion.as_ref()?.inserts.iter().find(|(name, _)| name.is(key)).map(|(_, value)| value)
    }
}

/// Each name that `tokens` insert, once, with the value that `find` gives it.
fn inserts_of(tokens: &Snippet, find: impl Fn(&str) -> Option<Expr>) -> Vec<(Name, Expr)> {
    let (text, mut inserts) = (tokens.text(), Vec::<(Name, Expr)>::new());
    for (range, value) in inserted_names(&text, find) {
        let name = Name::new(&text[range][1..], tokens.span());
        if inserts.iter().all(|(known, _)| *known != name) {
            inserts.push((name, value));
        }
    }
    inserts
}

/// Whether `written` is a quote, or picks out something that holds a fragment.
fn may_be_fragment(written: &ast::Expr, scope: &Scope) -> bool {
    use ast::ExprKind::{Field, If, Index, Quote, Unwrap};
    match &written.joined().kind {
        Quote(..) => true,
        ast::ExprKind::Name(name) => match name.key.strip_prefix('$') {
            Some(key) => scope.inserted(key).is_some_and(|value| matches!(value.ty, Type::Fragment(_))),
            None => {
                scope.find(&name.key).is_some_and(|binding| binding.value.ty.any(&|ty| matches!(ty, Type::Fragment(_))))
            }
        },
        Field(base, _) | Index(base, _) | Unwrap(base) | ast::ExprKind::Binary(Binary::OrElse, base, _) => {
            may_be_fragment(base, scope) || base.name().is_some_and(|name| scope.label(&name.key).is_some())
        }
        If(parts) => may_be_fragment(&parts[1], scope),
        _ => false,
    }
}
