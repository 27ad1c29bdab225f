//! The procedural macros of the `koru` crate, which documents them. Tokens go in, `koru-core` does the work, and
//! tokens come out.

mod carriers;
mod expansion;
mod handler;
mod place;
mod report;
mod request;
mod surroundings;

use proc_macro::TokenStream;

use request::{Form, Request};

#[proc_macro]
pub fn koru(input: TokenStream) -> TokenStream {
    expansion::expand(Request::new(Form::Block, input.into())).into()
}

#[proc_macro]
pub fn include_koru(input: TokenStream) -> TokenStream {
    expansion::expand(Request::new(Form::File, input.into())).into()
}

/// Goes on with an expansion that had to ask rustc something.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    Request::decode(input.into()).map_or_else(syn::Error::into_compile_error, expansion::expand).into()
}

#[proc_macro_attribute]
pub fn handler(arguments: TokenStream, item: TokenStream) -> TokenStream {
    handler::derive_presence(arguments.into(), item.into()).into()
}
