//! Expressions: names, fields and indices here, and the other kinds beside this file.

use proc_macro2::{Delimiter, TokenTree};

use super::Lowerer;
use super::constants::Constant;
use super::scope::{Label, Scope, Within};
use crate::diagnostic::{listed, nearest};
use crate::ir::{self, Expr, Hold, Op, Type, Value};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Hyphenated};
use crate::syntax::{Parser, Snippet};

impl Lowerer<'_> {
    /// Lowers `expr` to its own type. `want` only helps what has none, such as a bare number.
    pub fn expr(&mut self, expr: &ast::Expr, want: Option<&Type>, scope: &Scope) -> Expr {
        let span = expr.span;
        if self.exhausted(span) {
            return Expr::error(span);
        }
        let plain = want.map(|ty| if let Type::Optional(inner) = ty { inner } else { ty });
        let rust_char = scope.in_rust && matches!(expr.kind, ExprKind::Char(_)) && !plain.is_some_and(Type::is_number);
        if let Some(number) = if rust_char { None } else { self.exact(expr, scope) } {
            return self.number(number, plain, span);
        }
        if let Some(read) = self.store_read(expr, scope) {
            self.state.naming_stores.extend(scope.tor());
            return read;
        }
        match &expr.kind {
            ExprKind::Number(number) => self.refuse(
                "PARSE001",
                span,
                format!("`{}` is not the name of a number type", number.suffix()),
                "write a suffix such as `u32`, or none",
            ),
            ExprKind::Char(value) => self.rust_char(*value, span),
            ExprKind::Str(quoted, _) => Expr::text(&quoted.value(), span),
            ExprKind::Bool(value) => Expr::bool(*value, span),
            ExprKind::Null => match want {
                Some(ty @ Type::Optional(_)) => Expr::constant(Value::Null, ty.clone(), span),
                Some(ty) if ty.is_opaque() => Expr::constant(Value::Null, Type::Inferred, span),
                Some(ty) => self.refuse(
                    "TYPE003",
                    span,
                    format!("expected `{ty}`, found `null`"),
                    format!("only a `?{ty}` can be null"),
                ),
                None => self.refuse("TYPE003", span, "this `null` has no type", "give it one, as in `@as(?i64, null)`"),
            },
            ExprKind::Name(name) => self.name(name, want, scope),
            ExprKind::Typed(value, ty) => Expr { span, ..self.typed(value, ty, scope) },
            ExprKind::Stated(value, state) => {
                let (value, state) = (self.expr(value, want, scope), self.state_named(state, None, scope));
                let ty = value.ty.clone();
                Expr::op(Op::Stated(state), vec![value], ty, span)
            }
            ExprKind::Cast(value, ty) => self.cast(value, ty, span, scope),
            ExprKind::Builtin(name, operands) => self.function(name, operands, plain, span, scope),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, plain, span, scope),
            ExprKind::Binary(op, left, right) => self.binary(*op, [left, right], plain, span, scope),
            ExprKind::If(parts) => self.conditional(parts, want, span, scope),
            ExprKind::Field(base, field) => self.field(base, field, span, scope),
            ExprKind::Index(base, indices) => {
                let base = self.expr(base, None, scope);
                self.index(base, indices, span, scope)
            }
            ExprKind::Slice(base, start, end) => self.slice(base, start, end.as_deref(), span, scope),
            ExprKind::Unwrap(value) => {
                let value = self.expr(value, None, scope);
                let ty = self.content(&value, "`.?`");
                Expr::op(Op::Unwrap, vec![value], ty, span)
            }
            ExprKind::Record(entries) => self.record(entries, plain, span, scope),
            ExprKind::Array(elements) => self.array(elements, plain, span, scope),
            ExprKind::Repeat(element, length) => self.repeat(element, length, plain, span, scope),
            ExprKind::Range { start, end, inclusive } if scope.in_rust => {
                self.rust_range([start, end], *inclusive, span, scope)
            }
            ExprKind::Range { .. } => self.refuse(
                "TYPE003",
                span,
                "a range is not a value",
                "a range can stand in `for`, in `[a..b]`, or where a source is expected",
            ),
            ExprKind::Lambda(..) => {
                self.refuse("PARSE003", span, "only the operators of `std/seq` take `name => value`", "pass a value")
            }
            ExprKind::Source(call) => self.source_of(call, span, scope),
            ExprKind::Quote(kind, tokens) => self.quote(*kind, tokens, span, scope),
            ExprKind::Call(callee, arguments) => self.rust_call(callee, arguments, span, scope),
            ExprKind::Rust(parts) if matches!(plain, Some(Type::Record(_))) && is_empty_block(parts) => {
                self.record(&[], plain, span, scope)
            }
            ExprKind::Rust(parts) => self.rust_expr(parts, span, scope),
            ExprKind::Hyphenated(joined, names, tokens) => match self.split_hyphens(names, tokens, scope) {
                Some(split) => self.expr(&split, want, scope),
                None => self.expr(joined, want, scope),
            },
        }
    }

    /// The expression `tokens` read again, if one of its hyphenated names is not Koru's and so is a subtraction.
    pub fn split_hyphens(&mut self, names: &[Hyphenated], tokens: &Snippet, scope: &Scope) -> Option<ast::Expr> {
        let is_known = |Hyphenated { name, is_field, .. }: &Hyphenated| {
            if *is_field {
                return self.state.field_names.contains(&name.key)
                    || scope.labels().any(|label| label.position(name).is_some());
            }
            scope.find(&name.key).is_some()
                || scope.label(&name.key).is_some()
                || self.namespace(scope.module).constants.contains_key(&name.key)
                || self.namespace(scope.module).tors.contains_key(&name.key)
                || self.effect_named(name, scope).is_some()
                || self.is_store_name(name, scope)
        };
        let split: Vec<_> = names.iter().filter(|name| !is_known(name)).map(|name| name.at).collect();
        if split.is_empty() { None } else { self.parsed(Parser::splitting(tokens, split)) }
    }

    pub fn effect_named(&self, name: &Name, scope: &Scope) -> Option<usize> {
        self.state.effects.get(&(self.program[scope.tor()?].declared, name.key.clone())).copied()
    }

    pub fn name(&mut self, name: &Name, want: Option<&Type>, scope: &Scope) -> Expr {
        let span = name.span;
        if name.text.starts_with('$') {
            return self.inserted_value(name, want, scope);
        }
        if let Some(binding) = scope.find(&name.key) {
            // Only rustc knows whether hygiene lets this name see the binding, or a Rust local behind it.
            if scope.within == Within::Statement && self.sources.have_different_authors(span, binding.name.span) {
                return self.rust_expr(&[ast::Part::Code(self.rust_name(name))], span, scope);
            }
            return Expr { span, ..binding.value.clone() };
        }
        if let Some((tor, effect)) = scope.tor().zip(self.effect_named(name, scope)) {
            if !self.program[tor].contract.effects[effect].is_optional() {
                let help = format!("every caller arms it, so drop the test, or declare it as `! ?{name}`");
                return self.refuse(
                    "KORU131",
                    span,
                    format!("the required effect `{name}` has no presence test"),
                    help,
                );
            }
            return Expr { kind: ir::ExprKind::Present(effect), ty: Type::Bool, span };
        }
        match self.constant(name, scope.module) {
            Some(Constant::Typed(value)) => Expr { span, ..value },
            Some(Constant::Number(number)) => self.number(number, want, span),
            _ if scope.in_rust => self.rust_leaf(self.rust_name(name), span),
            _ if !self.suggests() => self.refuse("KORU108", span, format!("`{name}` is not in scope"), "bind it first"),
            _ => {
                let constants = self.namespace(scope.module).constants.keys().map(|key| key.replace('_', "-"));
                let mut known: Vec<_> =
                    scope.bindings().map(|binding| binding.name.to_string()).chain(constants).collect();
                known.sort();
                let help = match name.text.split_once('-') {
                    Some((left, right)) if scope.find(left).is_some() => {
                        format!("to subtract, write `{left} - {right}`")
                    }
                    _ if self.namespace(scope.module).tors.contains_key(&name.key) => {
                        format!("`{name}` is a tor; call it as a step and bind its result: `{name}(): value |> ...`")
                    }
                    _ if scope.label(&name.key).is_some() => {
                        format!("read an argument of the label, as in `{name}.param`")
                    }
                    _ if scope.within == Within::Declaration => {
                        nearest(&name.text, known, "only literals and constants can stand here")
                    }
                    _ => nearest(&name.text, known, "bind it first; an arm's binding is seen only in that arm"),
                };
                self.refuse("KORU108", span, format!("`{name}` is not in scope"), help)
            }
        }
    }

    fn field(&mut self, base: &ast::Expr, field: &Name, span: Span, scope: &Scope) -> Expr {
        if let ExprKind::Name(name) = &base.kind
            && let Some(label) = scope.label(&name.key).filter(|_| scope.find(&name.key).is_none())
        {
            return match label.position(field) {
                Some(at) => self.program.read(label.vars[at], span),
                None => {
                    let help =
                        format!("its arguments are {}", listed(label.contract.params.iter().map(|param| &param.name)));
                    self.refuse(
                        "KORU043",
                        field.span,
                        format!("the call at `#{name}` has no parameter `{field}`"),
                        help,
                    )
                }
            };
        }
        let base = self.expr(base, None, scope);
        Expr { span, ..self.field_of(base, field) }
    }

    pub fn field_of(&mut self, base: Expr, field: &Name) -> Expr {
        match (&base.ty, &*field.key) {
            (Type::Error, _) => base,
            (Type::Record(record), _) => match record.position(field) {
                Some(index) => base.field(index),
                None => {
                    let names = record.fields.iter().map(|field| &field.name);
                    let help = nearest(&field.text, names.clone(), format!("its fields are {}", listed(names)));
                    self.refuse("TYPE003", field.span, format!("`{}` has no field `{field}`", base.ty), help)
                }
            },
            (Type::Text(_) | Type::Array(..) | Type::Slice(..), "len") => base.unary(Op::Len, Type::USIZE),
            (Type::Handle(handle), "data") if &**handle == "String" => base.unary(Op::Convert, Type::OWNED_TEXT),
            (Type::Fragment(_), "text") => base.unary(Op::FragmentText, Type::OWNED_TEXT),
            (Type::Fragment(_), "line") => base.unary(Op::FragmentLine, Type::I64),
            (Type::Host(_) | Type::Inferred, "len") => base.unary(Op::Len, Type::Inferred),
            (Type::Host(_) | Type::Inferred, _) => self.rust_field(base, field),
            (ty, _) => {
                let help = if matches!(ty, Type::Optional(_)) {
                    "unwrap it first with `.?`"
                } else {
                    "only a record has fields"
                };
                self.refuse("TYPE003", field.span, format!("`{ty}` has no field `{field}`"), help)
            }
        }
    }

    pub fn index(&mut self, base: Expr, indices: &[ast::Expr], span: Span, scope: &Scope) -> Expr {
        let [index] = indices else {
            return self.refuse("TYPE003", span, "only a grid takes two indices", "write `rows[r][c]`");
        };
        let index = self.subscript(&base, index, scope);
        match base.ty.element() {
            _ if base.ty == Type::Error => base,
            None if !base.ty.is_opaque() => self.refuse(
                "TYPE003",
                base.span,
                format!("`{}` cannot be indexed", base.ty),
                "index an array, a slice or a string",
            ),
            _ => Expr { span, ..base.index(index) },
        }
    }

    fn subscript(&mut self, base: &Expr, index: &ast::Expr, scope: &Scope) -> Expr {
        let is_cast = matches!(&index.kind, ExprKind::Builtin(name, _) if super::functions::takes_context(name));
        self.value(index, if base.ty.is_opaque() && !is_cast { &Type::Inferred } else { &Type::USIZE }, scope)
    }

    fn slice(
        &mut self,
        base: &ast::Expr,
        start: &ast::Expr,
        end: Option<&ast::Expr>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let base = self.expr(base, None, scope);
        let ty = match &base.ty {
            Type::Array(element, _) => Type::Slice(element.clone(), Hold::Lent),
            Type::Host(_) | Type::Inferred => Type::Inferred,
            Type::Text(_) | Type::Slice(..) | Type::Error => base.ty.clone(),
            ty => {
                return self.refuse(
                    "TYPE003",
                    base.span,
                    format!("`{ty}` cannot be sliced"),
                    "slice an array, a slice or a string",
                );
            }
        };
        let bounds: Vec<_> =
            std::iter::once(start).chain(end).map(|bound| self.subscript(&base, bound, scope)).collect();
        Expr::op(Op::Slice, std::iter::once(base).chain(bounds).collect(), ty, span)
    }

    /// What the optional `value` holds.
    pub fn content(&mut self, value: &Expr, operator: &str) -> Type {
        match &value.ty {
            Type::Optional(inner) => (**inner).clone(),
            Type::Host(_) | Type::Inferred => Type::Inferred,
            Type::Error => Type::Error,
            ty => {
                self.refuse(
                    "TYPE003",
                    value.span,
                    format!("{operator} needs an optional, found `{ty}`"),
                    "this value is never null, so use it as it is",
                )
                .ty
            }
        }
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &[ast::Expr; 3],
        want: Option<&Type>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let mut operands = vec![self.value(condition, &Type::Bool, scope)];
        let sides = match want {
            Some(Type::Slice(..) | Type::Source(_)) => {
                [then, otherwise].map(|side| self.value(side, want.unwrap_or(&Type::Error), scope)).into()
            }
            _ => self.operands(&[then, otherwise], want, scope),
        };
        let ty = if sides[0].ty == sides[1].ty { sides[0].ty.clone() } else { Type::Inferred };
        operands.extend(sides);
        Expr::op(Op::If, operands, ty, span)
    }
}

/// Whether Rust code is `{}`, which is also a record without fields.
fn is_empty_block(parts: &[ast::Part]) -> bool {
    let [ast::Part::Code(code)] = parts else { return false };
    let is_empty = |tree| matches!(tree, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && group.stream().is_empty());
    code.clone().into_iter().all(is_empty)
}

impl Label {
    pub fn position(&self, param: &Name) -> Option<usize> {
        self.contract.params.iter().position(|other| other.name == *param)
    }
}
