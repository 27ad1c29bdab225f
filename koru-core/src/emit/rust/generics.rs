//! A tor's Rust generics, and the share of them that each generated type takes.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;

use crate::ir::{RustFacts, Type};
use crate::rust_code::any_token;

#[derive(Clone, Default)]
pub struct Generics {
    pub params: Vec<syn::GenericParam>,
    predicates: Vec<syn::WherePredicate>,
}

fn list<T: syn::parse::Parse>(tokens: &TokenStream) -> Vec<T> {
    if tokens.is_empty() {
        return Vec::new();
    }
    Punctuated::<T, syn::Token![,]>::parse_terminated.parse2(tokens.clone()).into_iter().flatten().collect()
}

/// A parameter as an argument: `'a`, `T` or `N`.
pub fn argument(param: &syn::GenericParam) -> TokenStream {
    match param {
        syn::GenericParam::Lifetime(param) => param.lifetime.to_token_stream(),
        syn::GenericParam::Type(param) => param.ident.to_token_stream(),
        syn::GenericParam::Const(param) => param.ident.to_token_stream(),
    }
}

fn is_mentioned(param: &syn::GenericParam, tokens: &TokenStream) -> bool {
    let name = argument(param).into_iter().last().map(|name| name.to_string());
    any_token(tokens, &|tree| matches!(tree, TokenTree::Ident(ident) if Some(ident.to_string()) == name))
}

/// `<a, b>`, or nothing.
pub fn angled(items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() { TokenStream::new() } else { quote!(<#(#items),*>) }
}

/// The lifetime that stands for those that a contract leaves out.
pub fn lent() -> syn::Lifetime {
    syn::Lifetime::new("'lent", Span::mixed_site())
}

impl Generics {
    pub fn of(facts: &RustFacts) -> Generics {
        Generics { params: list(&facts.generics), predicates: list(&facts.predicates) }
    }

    /// Those that `types` mention, with the bounds that need no others.
    pub fn mentioned<'t>(mut self, types: impl IntoIterator<Item = &'t Type> + Clone) -> Generics {
        let is_used = |param: &syn::GenericParam| {
            let names = |ty: &Type| matches!(ty, Type::Host(host) if is_mentioned(param, &host.tokens));
            types.clone().into_iter().any(|ty| ty.any(&names))
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = self.params.into_iter().partition(is_used);
        let stands = |code: &dyn ToTokens| !dropped.iter().any(|param| is_mentioned(param, &code.to_token_stream()));
        self.params = kept;
        for param in &mut self.params {
            match param {
                syn::GenericParam::Type(param) => {
                    param.bounds = std::mem::take(&mut param.bounds).into_iter().filter(|one| stands(one)).collect();
                }
                syn::GenericParam::Lifetime(param) => {
                    param.bounds = std::mem::take(&mut param.bounds).into_iter().filter(|one| stands(one)).collect();
                }
                syn::GenericParam::Const(_) => {}
            }
        }
        self.predicates.retain(|predicate| stands(predicate));
        self
    }

    /// The same after one more lifetime, if it is `needed`.
    pub fn lending(mut self, needed: bool) -> Generics {
        if needed {
            self.params.insert(0, syn::GenericParam::Lifetime(syn::LifetimeParam::new(lent())));
        }
        self
    }

    pub fn declared(&self) -> TokenStream {
        angled(self.params.iter().map(ToTokens::to_token_stream))
    }

    pub fn arguments(&self) -> TokenStream {
        angled(self.params.iter().map(argument))
    }

    pub fn clause(&self) -> TokenStream {
        let predicates = &self.predicates;
        if predicates.is_empty() { TokenStream::new() } else { quote!(where #(#predicates),*) }
    }

    pub fn lifetimes(&self) -> impl Iterator<Item = &syn::Lifetime> {
        self.params.iter().filter_map(|param| match param {
            syn::GenericParam::Lifetime(param) => Some(&param.lifetime),
            _ => None,
        })
    }
}
