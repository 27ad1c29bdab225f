//! The user's Rust, with Koru's values put in and its exits led to where they go.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::exits::Exit;
use super::writer::Writer;
use crate::ir::{Expr, HostCode, HostExit, HostPart};
use crate::rust_code;

impl Writer<'_> {
    /// With `as_place`, braces around a name or a field do not move it.
    pub fn host(&mut self, code: &HostCode, operands: &[Expr], as_place: bool) -> TokenStream {
        let tokens = self.parts(&code.parts, code, operands);
        let mut trees = tokens.clone().into_iter();
        let tokens = match (trees.next(), trees.next()) {
            (Some(TokenTree::Group(braces)), None) if braces.delimiter() == Delimiter::Brace => {
                // These braces are Koru's syntax, so no lint may call them needless.
                let at = self.at.located_at(braces.span());
                let inside = braces.stream();
                if as_place && is_place(&inside) { inside } else { quote_spanned!(at=> { #inside }) }
            }
            _ => tokens,
        };
        if code.aliases.is_empty() {
            return tokens;
        }
        let names: Vec<_> = code.aliases.iter().map(|(name, _)| self.unit.visible(name)).collect();
        let values: Vec<_> = code.aliases.iter().map(|(_, operand)| self.value(&operands[*operand])).collect();
        rust!(self, { #(let #names = #values; let _ = &#names;)* #tokens })
    }

    fn parts(&mut self, parts: &[HostPart], code: &HostCode, operands: &[Expr]) -> TokenStream {
        let mut tokens = TokenStream::new();
        for part in parts {
            tokens.extend(match part {
                HostPart::Tokens(plain) => plain.clone(),
                HostPart::Runtime => self.unit.runtime(self.at),
                HostPart::Leaving(leaving) => self.leaving(leaving.clone(), code.exit),
                HostPart::Value(operand) => self.operand(&operands[*operand]),
                HostPart::Place(operand) => self.place(&operands[*operand]),
                HostPart::Try(operand, mark) => {
                    let operand = self.operand(&operands[*operand]);
                    match self.tried(operand.clone(), *mark, code.exit) {
                        Some(tried) => rust!(self, (#tried)),
                        None => quote_spanned!(*mark=> #operand?),
                    }
                }
                HostPart::Group(delimiter, at, inner) => {
                    let mut group = Group::new(*delimiter, self.parts(inner, code, operands));
                    group.set_span(*at);
                    group.into_token_stream()
                }
            });
        }
        tokens
    }

    pub fn leaving(&mut self, tokens: TokenStream, exit: Option<HostExit>) -> TokenStream {
        if self.is_native(exit) {
            return tokens;
        }
        rust_code::exits(tokens, &mut |found, mark| match (found, exit) {
            (rust_code::Exit::Try(operand), _) => self.tried(operand, mark, exit),
            (rust_code::Exit::Return(value), Some(HostExit::Tor(label, _))) => {
                Some(self.exit(Exit::Leave(label, None), Some(value)))
            }
            (rust_code::Exit::Return(value), _) => Some(self.exit(Exit::Return, Some(value))),
            _ => None,
        })
    }

    fn is_native(&self, exit: Option<HostExit>) -> bool {
        match exit {
            Some(HostExit::Function) => self.is_native_exit(None),
            Some(HostExit::Tor(label, from)) => from.is_none() && self.is_native_exit(Some(label)),
            None => true,
        }
    }

    /// What stands for `operand?`, unless that does the right thing itself.
    fn tried(&mut self, operand: TokenStream, mark: Span, exit: Option<HostExit>) -> Option<TokenStream> {
        if self.is_native(exit) {
            return None;
        }
        let outer = std::mem::replace(&mut self.at, self.unit.at.located_at(mark));
        let (k, value, failure) = (self.k(), self.fresh("value"), self.fresh("failure"));
        let tried = match exit {
            Some(HostExit::Tor(label, from @ Some(_))) => {
                let exit = self.exit(Exit::Leave(label, from), Some(rust!(self, #k::From::from(#failure))));
                let operand = self.enclosed(operand);
                rust!(self, match #operand { #k::Ok(#value) => #value, #k::Err(#failure) => #exit })
            }
            _ => {
                let exit = match exit {
                    Some(HostExit::Tor(label, _)) => {
                        self.exit(Exit::Leave(label, None), Some(rust!(self, (|| match #failure? {})())))
                    }
                    _ => self.exit(Exit::Fail, Some(rust!(self, #failure))),
                };
                rust!(self, match #k::Try::branch(#operand) { #k::Continue(#value) => #value, #k::Break(#failure) => #exit })
            }
        };
        self.at = outer;
        Some(tried)
    }
}

fn is_place(tokens: &TokenStream) -> bool {
    let mut after_word = false;
    let is_path = tokens.clone().into_iter().all(|tree| match tree {
        TokenTree::Punct(punct) => punct.as_char() == if std::mem::take(&mut after_word) { '.' } else { '*' },
        TokenTree::Group(group) => after_word && group.delimiter() == Delimiter::Bracket,
        _ => !std::mem::replace(&mut after_word, true),
    });
    is_path && after_word
}
