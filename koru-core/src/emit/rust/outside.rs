//! The user's Rust inside the module of a tor, where generated names would hide the user's own.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};

use super::Unit;
use super::generics::{Generics, lent};
use crate::ir::{HostType, TorId, Type};
use crate::rust_code::{fill_lifetimes, has_ident, map_tokens};

impl Unit<'_> {
    /// Whether the module of `tor` defines `word`.
    fn hides(&self, tor: TorId, word: &str) -> bool {
        let contract = &self.program[tor].contract;
        let endings = [None].into_iter().chain((0..contract.effects.len()).map(Some));
        let mut enums = endings.filter(|&effect| !self.ending(tor, effect).branches.is_empty());
        word.starts_with(char::is_uppercase)
            && (word == "Handler" && !contract.effects.is_empty()
                || contract.records.iter().any(|(name, _)| **name == *word)
                || enums.any(|effect| self.ending_name(tor, effect) == word))
            && !has_ident(&Generics::of(&self.program[tor].rust).arguments(), |param| param == word)
    }

    /// `tokens`, so that they mean inside the module of `tor` what they mean where they are written.
    pub(super) fn seen_from_module(&self, tor: TorId, tokens: TokenStream) -> TokenStream {
        self.one_module_deeper(tokens, &|word| self.hides(tor, word))
    }

    /// The name of an alias for a type that mentions a hidden name. That may be the prelude's, which no path leads to,
    /// so the alias stands in a module of its own.
    pub(super) fn outside_alias(&self, tor: TorId, ty: &Type, host: &HostType) -> Option<TokenStream> {
        if !has_ident(&host.tokens, |word| self.hides(tor, word)) {
            return None;
        }
        let filled = fill_lifetimes(&host.tokens, &lent(), false).unwrap_or_else(|| host.tokens.clone());
        let generics = Generics::of(&self.program[tor].rust).mentioned([ty]).lending(host.elides);
        let aliases = &mut *self.aliases.borrow_mut();
        let (name, declared, clause) =
            (format_ident!("Type{}", aliases.len(), span = self.at), generics.declared(), generics.clause());
        let alias = (0..2)
            .fold(rust!(self, #declared #clause = #filled), |tokens, _| self.one_module_deeper(tokens, &|_| false));
        aliases.push(rust!(self, pub(super) type #name #alias;));
        Some(rust!(self, __outside::#name))
    }

    /// The aliases that the module being written has asked for.
    pub(super) fn outside_aliases(&self) -> Option<TokenStream> {
        let aliases = self.aliases.take();
        (!aliases.is_empty()).then(|| rust!(self, mod __outside { use super::super::*; #(#aliases)* }))
    }

    fn one_module_deeper(&self, tokens: TokenStream, is_hidden: &dyn Fn(&str) -> bool) -> TokenStream {
        map_tokens(tokens, &|trees| {
            let mut out = Vec::new();
            for (at, tree) in trees.iter().enumerate() {
                let continues_path = matches!(&trees[..at], [.., TokenTree::Punct(first), TokenTree::Punct(second)]
                    if first.as_char() == ':' && first.spacing() == Spacing::Joint && second.as_char() == ':');
                // `Output = T` names an associated type.
                let is_label = matches!(trees.get(at + 1), Some(TokenTree::Punct(sign)) if sign.as_char() == '=');
                match tree {
                    TokenTree::Ident(word) if !continues_path && !is_label => {
                        let parent = Ident::new("super", word.span());
                        out.extend(match &*word.to_string() {
                            "self" => parent.to_token_stream(),
                            text if text == "super" || is_hidden(text) => rust!(self, #parent::#word),
                            _ => word.to_token_stream(),
                        });
                    }
                    _ => out.push(tree.clone()),
                }
            }
            out
        })
    }
}
