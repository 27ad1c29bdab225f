//! Written types become IR types.

use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Literal, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::scope::Scope;
use super::{Lowerer, library};
use crate::diagnostic::nearest;
use crate::ir::{self, Field, FragmentKind, Hold, HostType, Record, Slot, State, States, TorId, Type, Value};

use crate::rust_code;
use crate::syntax::Kind;
use crate::syntax::ast::{self, TypeKind};

/// Hides from lints the parentheses that a type needs in Koru, around all of it or behind a `&`.
fn excuse_arrows(tokens: TokenStream) -> TokenStream {
    tokens.into_iter().map(|tree| rust_code::excuse_parentheses(tree.into())).collect()
}

/// How Rust spells `ty`, if that needs nothing of Koru's.
fn rust_tokens(ty: &Type, at: proc_macro2::Span) -> Option<TokenStream> {
    match ty {
        Type::Host(host) => Some(host.tokens.clone()),
        Type::Optional(inner) => {
            rust_tokens(inner, at).map(|inner| quote_spanned!(at=> ::core::option::Option<#inner>))
        }
        Type::Array(element, length) => {
            let length = Literal::usize_unsuffixed(*length);
            rust_tokens(element, at).map(|element| quote_spanned!(at=> [#element; #length]))
        }
        _ => Type::scalar(&ty.to_string()).map(|_| Ident::new(&ty.to_string(), at).into_token_stream()),
    }
}

/// The contract that a type stands in, which names its records.
#[derive(Default)]
pub struct Spelling {
    tor: Option<TorId>,
    generics: TokenStream,
    pub records: Vec<(Rc<str>, Rc<Record>)>,
    /// The type is the element of a source that Rust may get, which cannot lend.
    owns_slices: bool,
}

impl Spelling {
    pub fn of(tor: TorId, declaration: &ast::Declaration) -> Spelling {
        Spelling { tor: Some(tor), generics: declaration.generics.clone(), ..Spelling::default() }
    }

    fn fresh_name(&self, wanted: &str) -> Rc<str> {
        let reserved = |name: &str| {
            matches!(name, "" | "Outcome" | "Handler" | "Self")
                || name.ends_with("Answer")
                || name.starts_with(|c: char| c.is_ascii_digit())
        };
        let mut name = if reserved(wanted) { format!("{wanted}Record") } else { wanted.into() };
        while self.records.iter().any(|(taken, _)| **taken == name) {
            name.push_str("Record");
        }
        name.into()
    }
}

impl Lowerer<'_> {
    /// A type outside any contract.
    pub fn ty(&mut self, ty: &ast::Type, scope: &Scope) -> Type {
        self.slot(ty, "", Hold::Owned, &mut Spelling::default(), scope).ty
    }

    /// `name` is for the struct if it is a record, and `hold` for a string.
    pub fn slot(&mut self, ty: &ast::Type, name: &str, hold: Hold, spelling: &mut Spelling, scope: &Scope) -> Slot {
        let lowered = match &ty.kind {
            TypeKind::Named(word) => match (Type::scalar(&word.key), &*word.key) {
                (Some(scalar), _) => scalar,
                (_, "string") => Type::Text(hold),
                (_, "Expression") => Type::Fragment(FragmentKind::Expression),
                (_, "Source") => Type::Fragment(FragmentKind::Source),
                _ if scope.in_rust => self.host_type(self.rust_name(word), spelling, scope),
                _ => {
                    let known = ["string", "bool", "usize", "isize", "i64", "i32", "u64", "u32", "u8", "f64", "f32"];
                    let help = nearest(&word.text, known, "write a Koru type such as `i64`, `string` or `{ x: f64 }`");
                    self.refuse("TYPE003", word.span, format!("there is no type `{word}`"), help).ty
                }
            },
            TypeKind::Rust(tokens) => self.host_type(excuse_arrows(tokens.to_rust()), spelling, scope),
            TypeKind::Optional(inner) => match self.inner_type(inner, name, hold, spelling, scope) {
                Type::Optional(_) => {
                    self.refuse(
                        "TYPE003",
                        ty.span,
                        "an optional cannot hold an optional",
                        "write one `?`, or put the inner one in a record",
                    )
                    .ty
                }
                inner => Type::Optional(inner.into()),
            },
            TypeKind::Slice(element) => {
                let element = self.element_type(element, name, spelling, scope);
                let hold = if spelling.owns_slices && !element.has_host() { Hold::Owned } else { Hold::Lent };
                Type::Slice(element.into(), hold)
            }
            TypeKind::Array(Some((length, written)), element) => {
                let element = self.element_type(element, name, spelling, scope);
                let constants = &self.namespace(scope.module).constants;
                let names = || written.list().iter().filter(|token| token.kind == Kind::Word);
                let is_rusts = scope.in_rust
                    && written
                        .list()
                        .iter()
                        .any(|token| token.text.starts_with(char::is_uppercase) || token.opens(Delimiter::None))
                    && !names().any(|name| constants.contains_key(&*name.text));
                match rust_tokens(&element, self.sources.rust_span(ty.span)).filter(|_| is_rusts) {
                    Some(element) => {
                        let length = written.to_rust();
                        let array = quote_spanned!(self.sources.rust_span(ty.span)=> [#element; #length]);
                        self.host_type(array, spelling, scope)
                    }
                    None => self
                        .length(length, scope)
                        .map_or(Type::Error, |length| self.array_type(element, length, ty.span)),
                }
            }
            TypeKind::Array(None, _) => {
                self.refuse("PARSE003", ty.span, "`[_]` needs elements to count", "write the length, as in `[3]i64`").ty
            }
            TypeKind::Record(fields) => self.record_type(fields, name, hold, spelling, scope),
            TypeKind::Source(item) => {
                let outer = std::mem::replace(&mut spelling.owns_slices, self.state.embedded);
                let item = self.element_type(item, name, spelling, scope);
                spelling.owns_slices = outer;
                Type::Source(item.into())
            }
            TypeKind::Handle(handle) if library::is_handle(&handle.name) => Type::Handle(handle.name.key.clone()),
            TypeKind::Handle(handle) => {
                self.refuse(
                    "TYPE003",
                    handle.span(),
                    format!("there is no library type `{handle}`"),
                    "write a handle such as `*std/string:String<view>`",
                )
                .ty
            }
        };
        Slot { ty: self.bounded(lowered, ty.span), states: self.states(ty, scope) }
    }

    fn inner_type(&mut self, ty: &ast::Type, name: &str, hold: Hold, spelling: &mut Spelling, scope: &Scope) -> Type {
        let slot = self.slot(ty, name, hold, spelling, scope);
        if slot.states.is_some() {
            self.error(
                "KORU033",
                ty.span,
                "a state cannot stand inside an optional, an array or a source",
                "put it on a parameter, a payload, a result or a field",
            );
        }
        slot.ty
    }

    fn element_type(&mut self, ty: &ast::Type, name: &str, spelling: &mut Spelling, scope: &Scope) -> Type {
        let known = spelling.records.len();
        let written = self.inner_type(ty, name, Hold::Owned, spelling, scope);
        let shared = self.as_element(&written);
        if let (Type::Record(record), Some((_, exposed))) = (&shared, spelling.records[known..].last_mut()) {
            *exposed = record.clone();
        }
        shared
    }

    /// The type of `ty` as an element: it owns its text, and all records of one shape are one struct.
    pub fn as_element(&mut self, ty: &Type) -> Type {
        let owned = super::conversions::owned(ty);
        match &owned {
            Type::Record(record) if !owned.has_host() => {
                let known = self
                    .state
                    .elements
                    .iter()
                    .find(|other| {
                        let other = Type::Record((*other).clone());
                        other.same(&owned) && other.borrows() == owned.borrows()
                    })
                    .cloned();
                Type::Record(known.unwrap_or_else(|| {
                    self.state.elements.push(record.clone());
                    record.clone()
                }))
            }
            Type::Optional(inner) => Type::Optional(self.as_element(inner).into()),
            _ => owned,
        }
    }

    pub fn length(&mut self, length: &ast::Expr, scope: &Scope) -> Option<usize> {
        let length = self.value(length, &Type::USIZE, scope);
        match ir::evaluate(&length, &|_| None) {
            Ok(Value::Int(length)) => usize::try_from(length).ok(),
            _ if length.any(&mut |part| part.ty == Type::Error) => None,
            _ => {
                self.error(
                    "TYPE003",
                    length.span,
                    "the length of an array must be a constant",
                    "write a literal, or a name from a `const` block",
                );
                None
            }
        }
    }

    fn record_type(
        &mut self,
        written: &[ast::Field],
        name: &str,
        hold: Hold,
        spelling: &mut Spelling,
        scope: &Scope,
    ) -> Type {
        let written: Vec<_> = written.iter().filter(|field| self.is_configured(&field.attributes)).collect();
        self.check_distinct("field", written.iter().map(|field| &field.name));
        let mut fields = Vec::new();
        for field in written {
            let Slot { ty, states } = self.slot(&field.ty, &field.name.camel(), hold, spelling, scope);
            self.state.field_names.insert(field.name.key.clone());
            fields.push(Field {
                name: field.name.clone(),
                ty,
                states,
                docs: field.attributes.iter().cloned().collect(),
            });
        }
        let name = spelling.fresh_name(name);
        let record = Rc::new(Record { fields, home: spelling.tor.map(|tor| (tor, name.clone())) });
        spelling.records.push((name, record.clone()));
        Type::Record(record)
    }

    fn host_type(&self, tokens: TokenStream, spelling: &Spelling, scope: &Scope) -> Type {
        let generics = scope.tor().map_or(&spelling.generics, |tor| &self.program[tor].rust.generics);
        let is_generic = |word: &str| word == "impl" || rust_code::has_ident(generics, |other| other == word);
        let nameable = !self.program[scope.module].foreign && !rust_code::has_ident(&tokens, is_generic);
        let elides =
            rust_code::fill_lifetimes(&tokens, &syn::Lifetime::new("'a", proc_macro2::Span::call_site()), false)
                .is_some();
        let mut text = String::new();
        for word in tokens.to_string().split_whitespace() {
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            text.extend([if text.ends_with(is_word) && word.starts_with(is_word) { " " } else { "" }, word]);
        }
        Type::Host(Rc::new(HostType { tokens, spelling: text, elides, nameable }))
    }

    fn states(&mut self, ty: &ast::Type, scope: &Scope) -> Option<Rc<States>> {
        let qualifier = if let TypeKind::Handle(handle) = &ty.kind { handle.module.as_ref() } else { None };
        let base = qualifier.and_then(|module| self.imported(module, scope.module));
        let written = ty.states.as_ref()?;
        let mut members = Vec::new();
        for member in &written.members {
            let state = self.state_named(&member.name, base, scope);
            if member.name.module.is_some() && base == Some(state.home) {
                self.error(
                    "KORU116",
                    member.name.span(),
                    "the type already names this module",
                    format!("write just `{}`", member.name.name),
                );
            }
            members.push(State { consumes: member.consumes, issues: member.issues, ..state });
        }
        Some(Rc::new(States { variable: written.variable.clone(), members, span: ty.span }))
    }

    pub fn state_named(&mut self, name: &ast::Qualified, base: Option<ir::ModuleId>, scope: &Scope) -> State {
        let written = name.module.as_ref().and_then(|module| self.imported(module, scope.module));
        State {
            home: self.first_share(written.or(base).unwrap_or(scope.module)),
            name: name.name.clone(),
            consumes: false,
            issues: false,
        }
    }
}
