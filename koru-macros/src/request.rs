//! One macro call, and the answers that rustc has given for it so far.
//!
//! A macro cannot evaluate a `cfg` or see another block. So it expands to a call of `resume!` that holds its own input,
//! once under each side of the `cfg`, or behind the carriers of the tors that it calls. Each carrier adds its text.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, LitStr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Block,
    File,
}

#[derive(Clone)]
pub struct Request {
    pub form: Form,
    pub tokens: TokenStream,
    /// The whole call, as the user wrote it.
    pub invocation: Span,
    /// How many times other blocks have been asked. The first time, the modules of this block's tors were emitted.
    pub rounds: usize,
    /// By the text of each question.
    pub answers: BTreeMap<String, String>,
}

impl Request {
    pub fn new(form: Form, tokens: TokenStream) -> Request {
        Request { form, tokens, invocation: Span::call_site(), rounds: 0, answers: BTreeMap::new() }
    }

    /// The input of `resume!`, which still lacks one string for each of `open`.
    pub fn encode(&self, open: &[String]) -> TokenStream {
        let mut input = Group::new(Delimiter::Brace, self.tokens.clone());
        input.set_span(self.invocation);
        let (is_file, rounds) = (self.form == Form::File, self.rounds);
        let (questions, answers) = (self.answers.keys().chain(open), self.answers.values());
        quote!(#input #is_file #rounds [#(#questions)*] #(#answers)*)
    }

    pub fn decode(tokens: TokenStream) -> syn::Result<Request> {
        fn strings(input: ParseStream<'_>) -> syn::Result<Vec<String>> {
            std::iter::from_fn(|| (!input.is_empty()).then(|| Ok(input.parse::<LitStr>()?.value()))).collect()
        }
        let mut trees = tokens.into_iter();
        // Passing it through syn would copy each token.
        let written: Group = match trees.next() {
            Some(proc_macro2::TokenTree::Group(group)) => group,
            _ => return Err(syn::Error::new(Span::call_site(), "`resume!` is only for `koru!` to call")),
        };
        let rest = |input: ParseStream<'_>| {
            let form = if input.parse::<LitBool>()?.value { Form::File } else { Form::Block };
            let rounds = input.parse::<syn::LitInt>()?.base10_parse()?;
            let questions;
            syn::bracketed!(questions in input);
            let answers = strings(&questions)?.into_iter().zip(strings(input)?).collect();
            Ok(Request { form, tokens: written.stream(), invocation: written.span(), rounds, answers })
        };
        rest.parse2(trees.collect())
    }
}
