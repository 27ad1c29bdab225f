//! Patterns: Koru's, which take fields of records, and Rust's, which rustc checks.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};

use super::Lowerer;
use super::scope::{Role, Scope};
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::ir::{Block, Expr, LocalId, Pattern, Step, StepKind, Type};
use crate::name::Name;
use crate::rust_code::{excuse_parentheses, map_tokens};
use crate::source::Span;
use crate::syntax::Kind;
use crate::syntax::ast::{self, Head, PatternKind};

/// Pushes the steps that bind `pattern`, which cannot fail, to `value`. A record is read once for each field.
pub fn bind(pattern: Pattern, value: Expr, out: &mut Block) {
    match pattern {
        Pattern::Ignore => {}
        Pattern::Bind(local) => out.push(Step::bind(local, value)),
        Pattern::Fields(fields) => fields.into_iter().for_each(|(at, inner)| bind(inner, value.clone().field(at), out)),
        Pattern::Host(..) => {
            let span = value.span;
            out.push(StepKind::Destructure { pattern, value }.at(span));
        }
    }
}

impl Lowerer<'_> {
    /// Binds the names of `written` in `scope`. There may be neither a pattern nor a value.
    pub fn optional_pattern(
        &mut self,
        written: Option<&ast::Pattern>,
        value: Option<&Expr>,
        role: Role,
        scope: &mut Scope,
    ) -> Pattern {
        let Some(written) = written.filter(|pattern| !matches!(pattern.kind, PatternKind::Discard)) else {
            return Pattern::Ignore;
        };
        if let Some(value) = value {
            return self.pattern(written, value, role, scope);
        }
        let nothing =
            self.refuse("KORU101", written.tokens.span(), "there is no value here to bind", "remove the pattern");
        self.pattern(written, &nothing, role, scope);
        Pattern::Ignore
    }

    pub fn pattern(&mut self, written: &ast::Pattern, value: &Expr, role: Role, scope: &mut Scope) -> Pattern {
        match &written.kind {
            PatternKind::Discard => Pattern::Ignore,
            PatternKind::Name(name) => self.bind_name(name, value, role, scope),
            PatternKind::Fields(fields) => self.field_patterns(fields, value, written.tokens.span(), scope),
            PatternKind::Rust => match written.tokens.list() {
                // It stays a binding of Koru's, so the value keeps its type and its state.
                [first, word]
                    if first.is_word("mut") && word.kind == Kind::Word && matches!(value.ty, Type::Host(_)) =>
                {
                    let local = self.declare_binding(&Name::new(&word.text, word.span), value.ty.clone(), role, scope);
                    (self.program[local].named, self.program[local].mutable) = (true, true);
                    Pattern::Bind(local)
                }
                _ => self.rust_pattern(written.tokens.to_rust(), None, written.tokens.span(), scope),
            },
        }
    }

    fn bind_name(&mut self, name: &Name, value: &Expr, role: Role, scope: &mut Scope) -> Pattern {
        Pattern::Bind(self.declare_binding(name, value.ty.clone(), role, scope))
    }

    /// Makes a local for `name` and brings it into `scope`.
    pub fn declare_binding(&mut self, name: &Name, ty: Type, role: Role, scope: &mut Scope) -> LocalId {
        let local = self.program.local(name.clone(), ty);
        self.name_value(name, self.program.read(local, name.span), role, scope);
        local
    }

    /// Lets `name` stand for `value` in `scope`.
    pub fn name_value(&mut self, name: &Name, value: Expr, role: Role, scope: &mut Scope) {
        if let Some(outer) = scope.find(&name.key).filter(|outer| outer.role != Role::Parameter) {
            let fault = Diagnostic::error(
                "KORU106",
                name.span,
                format!("`{name}` is already bound here"),
                "give this one another name",
            );
            self.report(fault.note(outer.name.span, "first bound here"));
        }
        *scope = scope.binding(name.clone(), value, role);
    }

    fn field_patterns(
        &mut self,
        written: &[ast::FieldPattern],
        value: &Expr,
        span: Span,
        scope: &mut Scope,
    ) -> Pattern {
        let mut value = value.clone();
        if !matches!(value.ty, Type::Record(_)) && !value.ty.is_opaque() {
            value = self.refuse(
                "KORU036",
                span,
                format!("`{}` has no fields to take", value.ty),
                "bind all of it with a name",
            );
        }
        let mut fields = Vec::new();
        for ast::FieldPattern { name, ty, inner, .. } in written {
            let place = if let Type::Record(record) = &value.ty { record.position(name) } else { None };
            let field = match (&value.ty, place) {
                (Type::Record(record), None) => {
                    let names = record.fields.iter().map(|field| &field.name);
                    let help = nearest(&name.text, names.clone(), format!("the fields are {}", listed(names)));
                    self.refuse("KORU036", name.span, format!("this record has no field `{name}`"), help)
                }
                _ => self.field_of(value.clone(), name),
            };
            if let Some(ty) = ty
                .as_ref()
                .map(|ty| self.ty(ty, scope))
                .filter(|ty| !ty.is_opaque() && !field.ty.is_opaque() && !ty.same(&field.ty))
            {
                self.error(
                    "TYPE003",
                    name.span,
                    format!("`{name}` has the type `{}`, not `{ty}`", field.ty),
                    format!("write just `{name}`"),
                );
            }
            match (inner, place) {
                (Some(inner), _) => {
                    let inner = self.pattern(inner, &field, Role::Plain, scope);
                    fields.extend(place.map(|place| (place, inner)));
                }
                (None, Some(place)) => fields.push((place, self.bind_name(name, &field, Role::Plain, scope))),
                (None, None) => self.name_value(name, field, Role::Plain, scope),
            }
        }
        if fields.is_empty() { Pattern::Ignore } else { Pattern::Fields(fields) }
    }

    /// The head of `arm` as a Rust pattern for a `ty`, unless it is a word that can only be the name of a branch.
    pub(super) fn head_pattern(&mut self, arm: &ast::Arm, ty: &Type, scope: &mut Scope) -> Option<Pattern> {
        let (name, inner) = match &arm.head {
            Head::Named(name, inner) if !name.text.starts_with(char::is_uppercase) => (name, inner.as_ref()),
            Head::CatchAll => return None,
            _ => return Some(self.rust_pattern(excuse_parentheses(arm.tokens.to_rust()), None, arm.span, scope)),
        };
        let at = self.sources.rust_span(name.span);
        let nested = inner.and_then(|inner| match &inner.kind {
            PatternKind::Name(word) if word.is("none") && matches!(&*name.key, "ok" | "err" | "some") => Some(word),
            _ => None,
        });
        if let Some(word) = nested {
            let message = "`none` here would bind a name, and match anything";
            self.error("KORU021", word.span, message, format!("write `{name} None`"));
        }
        let content = inner.map_or(quote_spanned!(at=> _), |inner| excuse_parentheses(inner.tokens.to_rust()));
        let tokens = match &*name.key {
            "ok" => quote_spanned!(at=> ::core::result::Result::Ok(#content)),
            "err" => quote_spanned!(at=> ::core::result::Result::Err(#content)),
            "some" => quote_spanned!(at=> ::core::option::Option::Some(#content)),
            "none" => {
                self.optional_pattern(inner, None, Role::Plain, scope);
                quote_spanned!(at=> ::core::option::Option::None)
            }
            _ => return None,
        };
        let is_whole = inner.is_some_and(|inner| matches!(inner.kind, PatternKind::Name(_)));
        let known = if let Type::Optional(content) = ty { is_whole.then(|| (**content).clone()) } else { None };
        Some(self.rust_pattern(tokens, known, arm.span, scope))
    }

    /// `known` is the type of its one binding, where Koru knows it.
    fn rust_pattern(&mut self, tokens: TokenStream, known: Option<Type>, span: Span, scope: &mut Scope) -> Pattern {
        struct Names(Vec<Ident>);

        impl VisitMut for Names {
            fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
                if !pattern.ident.to_string().starts_with(char::is_uppercase) && !self.0.contains(&pattern.ident) {
                    self.0.push(pattern.ident.clone());
                }
                visit_mut::visit_pat_ident_mut(self, pattern);
            }
        }

        let tokens = map_tokens(tokens, &join_hyphens);
        let mut names = Names(Vec::new());
        match syn::Pat::parse_multi.parse2(tokens.clone()) {
            Ok(mut pattern) => names.visit_pat_mut(&mut pattern),
            Err(error) => self.error(
                "PARSE003",
                span,
                format!("this is not a Rust pattern: {error}"),
                "write a pattern such as `Some(x)`, or a name",
            ),
        }
        let mut locals = Vec::new();
        for ident in names.0 {
            let name =
                Name::new(ident.to_string().trim_start_matches("r#"), self.sources.add_token(ident.span(), span));
            let local = self.declare_binding(&name, known.clone().unwrap_or(Type::Inferred), Role::Plain, scope);
            self.program[local].named = true;
            locals.push(local);
        }
        Pattern::Host(tokens, locals)
    }
}

/// A pattern never subtracts, so `max-len` in one is a name.
fn join_hyphens(trees: Vec<TokenTree>) -> Vec<TokenTree> {
    let mut joined: Vec<TokenTree> = Vec::new();
    for tree in trees {
        joined.push(tree);
        if let [.., TokenTree::Ident(left), TokenTree::Punct(hyphen), TokenTree::Ident(right)] = &joined[..]
            && hyphen.as_char() == '-'
        {
            let name = crate::emit::rust_ident(&format!("{left}_{right}").replace("r#", ""), left.span());
            joined.truncate(joined.len() - 3);
            joined.push(name.into());
        }
    }
    joined
}
