//! What `$name` inserts: a literal, an expression, a flow or the name of a tor.

use std::rc::Rc;

use super::Expansion;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Expr, ExprKind, Fragment, FragmentKind, Step, Type, Value, apply};
use crate::limits;
use crate::lower::Lowerer;
use crate::lower::conversions::converts;
use crate::lower::forms::Site;
use crate::lower::scope::{Scope, Within};
use crate::lower::targets::Target;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ItemKind, Qualified};
use crate::syntax::{Dialect, Parser, Placement, Snippet, lex};

impl Lowerer<'_> {
    /// `$name` as an expression.
    pub fn inserted_value(&mut self, name: &Name, want: Option<&Type>, scope: &Scope) -> Expr {
        let Some(value) = self.insert(name, scope) else { return Expr::error(name.span) };
        match (&value.kind, &value.ty) {
            (ExprKind::Const(Value::Fragment(fragment)), Type::Fragment(FragmentKind::Expression)) => {
                self.expression_of(fragment, want, scope, name.span)
            }
            (_, Type::Fragment(_)) => self.refuse(
                "KORU314",
                name.span,
                format!("`{name}` is a `Source`, so it is not a value"),
                "insert it as a step, after `|>`",
            ),
            // Rust gets a plain literal, which can be a format string.
            (_, Type::Text(_)) if want == Some(&Type::Inferred) => {
                Expr { span: name.span, ty: Type::LENT_TEXT, ..value }
            }
            _ => adapted(Expr { span: name.span, ..value }, want),
        }
    }

    /// The name of a tor, which a quote may have inserted.
    pub fn inserted_name(&mut self, name: &Name, scope: &Scope) -> Name {
        let (message, help) = match name.text.starts_with('$').then(|| self.insert(name, scope)).flatten() {
            None => return name.clone(),
            Some(Expr { kind: ExprKind::Const(Value::Text(text)), .. }) if is_tor_name(&text, name.span) => {
                return Name::new(&text, name.span);
            }
            Some(Expr { kind: ExprKind::Const(Value::Text(text)), .. }) => (
                format!("`{name}` is {text:?}, which is not a name"),
                "use letters, digits, `_`, `-` and `.`, and start with a letter",
            ),
            Some(value) => (
                format!("`{name}` is a `{}`, so it is neither a name nor a step", value.ty),
                "insert a `string` as the name of a tor, or a `Source` as a step",
            ),
        };
        self.error("KORU314", name.span, message, help);
        self.state.broken = true;
        name.clone()
    }

    /// What a callee in inserted code means, where that is not what it would mean in its own module.
    pub fn inserted_target(&mut self, callee: &Qualified, scope: &Scope) -> Option<Target> {
        let expansion = scope.expansion.clone().filter(|_| callee.module.is_none())?;
        let inserted = callee.name.key.strip_prefix('$').and_then(|key| scope.inserted(key));
        if inserted.is_some_and(|value| value.ty == Type::Fragment(FragmentKind::Source)) {
            return Some(Target::Builtin(|lowerer, site, out| lowerer.inserted_step(site, out)));
        }
        let name = self.inserted_name(&callee.name, scope);
        let generator = self.state.fragments.generated.get(&(expansion.caller, name.key.clone()));
        let is_at_home = self.namespace(scope.module).tors.contains_key(&name.key);
        let is_callers = inserted.is_some() || generator.is_some_and(|&call| call == expansion.call || !is_at_home);
        self.namespace(expansion.caller).tors.get(&name.key).filter(|_| is_callers).map(|&tor| Target::Tor(tor))
    }

    fn insert(&mut self, name: &Name, scope: &Scope) -> Option<Expr> {
        let value = scope.inserted(&name.key[1..]).cloned();
        if value.is_none() {
            let help =
                "write `$name` inside `quote(..)` or `quote { .. }`, where `name` is a binding of the `[comptime]` tor";
            self.error("KORU314", name.span, format!("`{name}` has nothing to insert here"), help);
            self.state.broken = true;
        }
        value
    }

    /// The `Source` that the step `$name` inserts, if `call` is such a step.
    pub(super) fn inserted_source(&self, call: &ast::Call, scope: &Scope) -> Option<Rc<Fragment>> {
        let ast::Callee::Named(Qualified { module: None, name }) = &call.callee else { return None };
        match scope.inserted(name.key.strip_prefix('$')?)? {
            Expr {
                kind: ExprKind::Const(Value::Fragment(fragment)), ty: Type::Fragment(FragmentKind::Source), ..
            } => Some(fragment.clone()),
            _ => None,
        }
    }

    fn inserted_step(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let fragment = self.inserted_source(site.call, &site.scope)?;
        if !site.call.args.is_empty() || site.call.block.is_some() {
            self.error(
                "KORU314",
                site.span(),
                format!("{} is a `Source`, which takes no arguments", site.title()),
                "write it alone as a step",
            );
        }
        let body = self.steps_of(&fragment, &site.scope, site.tail && site.is_last, site.span());
        out.push(Step::scope(self.program.label(), body, site.span()));
        None
    }

    /// Lowers an `Expression` that is inserted at `span`, in the scope `around`.
    pub(super) fn expression_of(
        &mut self,
        fragment: &Fragment,
        want: Option<&Type>,
        around: &Scope,
        span: Span,
    ) -> Expr {
        let Some((tokens, scope)) = self.enter(fragment, around, span) else { return Expr::error(span) };
        match self.parsed(Parser::all(&tokens, Parser::expression)) {
            Some(written) => self.expr(&written, want, &scope),
            None => Expr::error(span),
        }
    }

    /// Lowers a `Source` that is inserted at `span`, in the scope `around`. `tail` is as for a chain.
    pub(super) fn steps_of(&mut self, fragment: &Fragment, around: &Scope, tail: bool, span: Span) -> Block {
        let failed = vec![Step::trap("a faulty fragment", span)];
        let Some((tokens, scope)) = self.enter(fragment, around, span) else { return failed };
        if let Some(chain) = as_one_flow(&tokens) {
            return self.chain(&chain, &scope, None, tail);
        }
        let known = self.faults.len();
        let items = Parser::unit(&tokens, self.faults).items;
        let mut steps = Block::new();
        for (at, item) in items.iter().enumerate() {
            if let ItemKind::Flow(chain) = &item.kind {
                let body = self.chain(chain, &scope, None, tail && at + 1 == items.len());
                steps.push(Step::scope(self.program.label(), body, span));
            } else {
                let help =
                    "call the transform on a line of its own at the top level, with no arm, bind or step after it";
                self.error("KORU314", item.tokens.span(), "only flows can be inserted into a flow", help);
            }
        }
        if self.faults[known..].iter().any(Diagnostic::is_error) { failed } else { steps }
    }

    /// The tokens of `fragment`, and their scope: names as they were written, and all else as it is `around` them.
    pub(super) fn enter(&mut self, fragment: &Fragment, around: &Scope, span: Span) -> Option<(Snippet, Scope)> {
        let (quote, outer) = (self.state.fragments.quotes.get(fragment), around.expansion.as_deref()?);
        let nesting = outer.nesting + quote.nesting();
        if nesting > limits::NESTING {
            let message = format!("the inserted code is nested more than {} levels deep", limits::NESTING);
            self.error(
                "KORU313",
                outer.call,
                message,
                "join the two halves of the work in one quote, or generate a loop",
            );
            return None;
        }
        if self.exhausted(span) {
            return None;
        }
        let is_home = quote.home == self.state.current && quote.scope.within != Within::Declaration;
        let mut scope = if is_home { quote.scope.clone() } else { self.without_bindings(&quote.scope) };
        if !is_home {
            scope.within = self.without_effects(around);
        }
        let literal = |((name, ty), value): (&(Name, Type), &Value)| {
            (name.clone(), Expr::constant(value.clone(), ty.clone(), span))
        };
        let inserts = quote.inserts.iter().zip(&fragment.inserts).map(literal).collect();
        scope.expansion =
            Some(Rc::new(Expansion { call: outer.call, caller: outer.caller, level: outer.level, nesting, inserts }));
        (scope.owner, scope.opaque) = (around.owner.clone(), around.opaque);
        Some((quote.tokens.clone(), scope))
    }

    /// The item around `scope`, as code written elsewhere sees it: no name there means one of its effects.
    fn without_effects(&mut self, scope: &Scope) -> Within {
        let Within::Tor(tor, label) = scope.within else { return scope.within };
        let mut contract = (*self.program[tor].contract).clone();
        if std::mem::take(&mut contract.effects).is_empty() {
            return scope.within;
        }
        Within::Tor(
            self.program.declare(self.program[tor].name.clone(), self.program[tor].module, Rc::new(contract)),
            label,
        )
    }
}

/// All of `tokens` as one chain, which may start with an ending, if that is what they are.
pub(super) fn as_one_flow(tokens: &Snippet) -> Option<ast::Chain> {
    let mut faults = Vec::new();
    let is_item = |item: &ast::Item| !matches!(item.kind, ItemKind::Flow(_));
    if Parser::unit(tokens, &mut faults).items.iter().any(is_item) {
        return None;
    }
    Parser::all(tokens, Parser::flow).ok()
}

fn is_tor_name(text: &str, span: Span) -> bool {
    let Ok(tokens) = lex(text, span.source, Dialect::File, Placement::Trusted) else { return false };
    let whole = |name: Name| *name.text == *text && !text.contains('$');
    Parser::all(&tokens, |parser| parser.dotted("")).is_ok_and(whole)
}

/// An inserted integer keeps its type, unless no implicit conversion leads between that and the type that is wanted.
/// So an `i64` can index an array.
fn adapted(literal: Expr, want: Option<&Type>) -> Expr {
    let (ExprKind::Const(value), Type::Int(_), Some(want @ Type::Int(_))) = (&literal.kind, &literal.ty, want) else {
        return literal;
    };
    let cast = apply(&crate::ir::Op::CheckedCast, std::slice::from_ref(&literal), std::slice::from_ref(value), want);
    match cast {
        Ok(value) if !converts(&literal.ty, want) && !converts(want, &literal.ty) => {
            Expr::constant(value, want.clone(), literal.span)
        }
        _ => literal,
    }
}
