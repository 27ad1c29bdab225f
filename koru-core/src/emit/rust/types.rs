//! How types are spelled.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::Unit;
use super::generics::{Generics, angled, argument};
use crate::emit::rust_ident;
use crate::ir::{Ending, Hold, Linkage, Program, Record, TorId, Type};
use crate::rust_code;

/// Where a type is written.
#[derive(Clone, Copy)]
pub enum Position<'p> {
    /// In a function body, where `_` may stand for any part.
    Body,
    /// In a signature, with this lifetime for those that are left out.
    Signature(Option<&'p syn::Lifetime>),
    /// The same, inside the module of a tor.
    Module(TorId, Option<&'p syn::Lifetime>),
}

/// The records that are structs of some block's API, each with the tor whose module defines it.
#[derive(Default)]
pub struct Homes(HashMap<String, (TorId, Rc<str>)>);

impl Homes {
    pub fn of(program: &Program, public: &[TorId]) -> Homes {
        let called = program.tor_ids().filter(|&tor| matches!(program[tor].linkage, Linkage::Foreign(Some(_))));
        let mut homes = Homes::default();
        for tor in public.iter().copied().chain(called) {
            for (name, record) in &program[tor].contract.records {
                homes.0.entry(identity(record)).or_insert((tor, name.clone()));
            }
        }
        homes
    }

    pub fn find(&self, record: &Record) -> Option<&(TorId, Rc<str>)> {
        if self.0.is_empty() { None } else { self.0.get(&identity(record)) }
    }
}

fn identity(record: &Record) -> String {
    let fields =
        || record.fields.iter().map(|field| format!("{}:{}:{},", field.name.key, field.ty, field.ty.borrows()));
    record.home.as_ref().map_or_else(|| fields().collect(), |(tor, name)| format!("{}:{name}", tor.0))
}

impl Unit<'_> {
    pub(in crate::emit) fn spell(&self, ty: &Type, position: Position<'_>, at: Span) -> TokenStream {
        let inner = |ty: &Type| self.spell(ty, position, at);
        let (k, lifetime) = (|| self.support(at), position.lifetime());
        match ty {
            Type::Unit | Type::Fragment(_) => quote_spanned!(at=> ()),
            Type::Bool | Type::Int(_) | Type::Float(_) => Ident::new(&ty.to_string(), at).into_token_stream(),
            Type::Text(Hold::Lent) => quote_spanned!(at=> &#lifetime str),
            Type::Text(Hold::Owned) => {
                let runtime = self.runtime(at);
                quote_spanned!(at=> #runtime::Str)
            }
            Type::Slice(element, hold) => {
                let (runtime, element) = (self.runtime(at), inner(element));
                match hold {
                    Hold::Lent => quote_spanned!(at=> &#lifetime [#element]),
                    Hold::Owned => quote_spanned!(at=> #runtime::List<#element>),
                }
            }
            Type::Array(element, length) => {
                let (element, length) = (inner(element), Literal::usize_unsuffixed(*length));
                quote_spanned!(at=> [#element; #length])
            }
            Type::Optional(content) | Type::Buffer(content) | Type::Table(content) => {
                let name = match ty {
                    Type::Optional(_) => "Option",
                    Type::Buffer(_) => "Vec",
                    _ => "Table",
                };
                let (k, name, content) = (k(), Ident::new(name, at), inner(content));
                quote_spanned!(at=> #k::#name<#content>)
            }
            Type::Record(record) => {
                let path = self.record_path(record, position, at);
                let arguments = match self.homes.find(record) {
                    Some((tor, _)) => self.arguments(*tor, [ty], position, at),
                    None => angled(record.fields.iter().map(|field| inner(&field.ty))),
                };
                quote_spanned!(at=> #path #arguments)
            }
            Type::Handle(name) => {
                let (k, name) = (k(), Ident::new(name, at));
                quote_spanned!(at=> #k::handles::#name)
            }
            Type::Source(item) => self.source_type(item, position, at),
            Type::Host(host) => {
                if let Position::Module(tor, _) = position
                    && let Some(alias) = self.outside_alias(tor, ty, host)
                {
                    let arguments = self.arguments(tor, [ty], position, at);
                    return quote_spanned!(at=> #alias #arguments);
                }
                let filled = lifetime.and_then(|lifetime| rust_code::fill_lifetimes(&host.tokens, lifetime, false));
                let tokens = filled.unwrap_or_else(|| host.tokens.clone());
                match position {
                    Position::Body if !host.nameable => quote_spanned!(at=> _),
                    Position::Module(tor, _) => self.seen_from_module(tor, tokens),
                    _ => tokens,
                }
            }
            Type::Inferred | Type::Error => match position {
                Position::Body => quote_spanned!(at=> _),
                _ => quote_spanned!(at=> ()),
            },
        }
    }

    /// The generic arguments of a type of the API of `tor` that holds `types`.
    pub(super) fn arguments<'t>(
        &self,
        tor: TorId,
        types: impl IntoIterator<Item = &'t Type> + Clone,
        position: Position<'_>,
        at: Span,
    ) -> TokenStream {
        let elided = quote_spanned!(at=> '_);
        let lent = types.clone().into_iter().any(Type::borrows);
        let lent = lent.then(|| position.lifetime().map_or(elided.clone(), ToTokens::to_token_stream));
        let generics = Generics::of(&self.program[tor].rust).mentioned(types);
        angled(lent.into_iter().chain(generics.params.iter().map(|param| match (position, param) {
            (Position::Body, syn::GenericParam::Lifetime(_)) => elided.clone(),
            (Position::Body, _) => quote_spanned!(at=> _),
            _ => argument(param),
        })))
    }

    /// The module that holds the types of `tor`.
    pub(in crate::emit) fn module(&self, tor: TorId, at: Span) -> TokenStream {
        let tor = self.program[tor].declared;
        match &self.program[tor].linkage {
            Linkage::Foreign(Some(path)) => path.clone(),
            _ if self.is_public(tor) => self.rust_name(tor).into_token_stream(),
            _ => Ident::new(&self.private_module(tor), at).into_token_stream(),
        }
    }

    /// Whether the types of `tor` take its generics. Those of any other tor take one parameter for each payload.
    fn has_exact_types(&self, tor: TorId) -> bool {
        self.is_public(tor) || matches!(self.program[self.program[tor].declared].linkage, Linkage::Foreign(Some(_)))
    }

    pub(in crate::emit) fn record_path(&self, record: &Record, position: Position<'_>, at: Span) -> TokenStream {
        match (self.homes.find(record), &record.home) {
            (Some((tor, name)), _) | (None, Some((tor, name))) => self.member(*tor, name, position, at),
            (None, None) => Ident::new(&self.private_record(record), at).into_token_stream(),
        }
    }

    /// The path of an item in the module of `tor`.
    pub(in crate::emit) fn member(&self, tor: TorId, name: &str, position: Position<'_>, at: Span) -> TokenStream {
        let (module, name) = (self.module(tor, at), rust_ident(name, at));
        match position {
            Position::Module(inside, _) if inside == tor => name.into_token_stream(),
            Position::Module(..) => quote_spanned!(at=> super::#module::#name),
            _ => quote_spanned!(at=> #module::#name),
        }
    }

    /// The type that `tor` ends in or, for one of its effects, resumes with.
    pub(in crate::emit) fn ending_type(
        &self,
        tor: TorId,
        effect: Option<usize>,
        position: Position<'_>,
        at: Span,
    ) -> TokenStream {
        let ending = self.ending(tor, effect);
        if ending.branches.is_empty() {
            return self.spell(ending.result.as_ref().map_or(&Type::Unit, |slot| &slot.ty), position, at);
        }
        let path = self.member(tor, &self.ending_name(tor, effect), position, at);
        let payloads: Vec<_> = ending.types().collect();
        let arguments = if self.has_exact_types(tor) {
            self.arguments(tor, payloads, position, at)
        } else {
            angled(payloads.into_iter().map(|ty| self.spell(ty, position, at)))
        };
        let k = self.support(at);
        if ending.may_run_out() {
            quote_spanned!(at=> #k::Option<#path #arguments>)
        } else {
            quote_spanned!(at=> #path #arguments)
        }
    }

    pub(in crate::emit) fn ending(&self, tor: TorId, effect: Option<usize>) -> &Ending {
        let contract = &self.program[tor].contract;
        effect.map_or(&contract.ending, |effect| &contract.effects[effect].resume)
    }

    pub(super) fn ending_name(&self, tor: TorId, effect: Option<usize>) -> String {
        let contract = &self.program[tor].contract;
        effect.map_or("Outcome".into(), |effect| format!("{}Answer", contract.effect_title(effect)))
    }

    /// One way to end, as an expression or a pattern: in a branch, or else with the result `value` or with nothing.
    pub(in crate::emit) fn ended(
        &self,
        (tor, effect): (TorId, Option<usize>),
        branch: Option<usize>,
        value: Option<TokenStream>,
        at: Span,
    ) -> TokenStream {
        let (ending, k) = (self.ending(tor, effect), self.support(at));
        let Some(branch) = branch else {
            let nothing =
                if ending.branches.is_empty() { quote_spanned!(at=> ()) } else { quote_spanned!(at=> #k::None) };
            return value.unwrap_or(nothing);
        };
        let path = self.member(tor, &self.ending_name(tor, effect), Position::Body, at);
        let (variant, value) =
            (rust_ident(&ending.title(branch), at), value.map(|value| quote_spanned!(at=> (#value))));
        if ending.may_run_out() {
            quote_spanned!(at=> #k::Some(#path::#variant #value))
        } else {
            quote_spanned!(at=> #path::#variant #value)
        }
    }
}

impl<'p> Position<'p> {
    pub(super) fn lifetime(self) -> Option<&'p syn::Lifetime> {
        match self {
            Position::Body => None,
            Position::Signature(lifetime) | Position::Module(_, lifetime) => lifetime,
        }
    }
}

/// Whether the Rust type of `ty` is surely `Copy`.
pub fn is_copy(ty: &Type) -> bool {
    match ty {
        Type::Host(host) => {
            let is_shared = |ty| matches!(ty, syn::Type::Reference(reference) if reference.mutability.is_none());
            host.spelling == "char"
                || host.spelling.starts_with('&') && syn::parse2(host.tokens.clone()).is_ok_and(is_shared)
        }
        Type::Array(inner, _) | Type::Optional(inner) => is_copy(inner),
        Type::Record(record) => record.fields.iter().all(|field| is_copy(&field.ty)),
        Type::Buffer(_) | Type::Table(_) | Type::Inferred | Type::Error => false,
        _ => !ty.is_counted(),
    }
}

/// Whether Koru copies a value of `ty` by `Clone`. Any other is `Copy`, or moves.
pub fn is_cloned(ty: &Type) -> bool {
    let moves = |ty: &Type| ty.is_opaque() || matches!(ty, Type::Buffer(_) | Type::Table(_) | Type::Source(_));
    matches!(ty, Type::Slice(_, Hold::Owned)) || ty.is_counted() && !ty.any(&moves)
}

/// Whether `tokens` are `()`. A result type or a last expression leaves that out, or clippy objects, even to a macro.
pub fn is_unit(tokens: &TokenStream) -> bool {
    let mut trees = tokens.clone().into_iter();
    matches!((trees.next(), trees.next()), (Some(TokenTree::Group(group)), None) if group.delimiter() == Delimiter::Parenthesis && group.stream().is_empty())
}
