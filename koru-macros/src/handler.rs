//! `#[koru::handler]`: an optional effect is present when its method is written.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

pub fn derive_presence(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let refuse = |at: &TokenStream, message: &str| {
        let error = syn::Error::new_spanned(at, message).into_compile_error();
        quote!(#error #item)
    };
    if !arguments.is_empty() {
        return refuse(&arguments, "`#[koru::handler]` takes no arguments");
    }
    let mut block = match syn::parse2::<syn::Item>(item.clone()) {
        Ok(syn::Item::Impl(block)) if block.trait_.is_some() => block,
        Ok(_) => {
            return refuse(&TokenStream::new(), "put `#[koru::handler]` on an `impl name::Handler for Type` block");
        }
        // rustc has the better message for code that does not parse.
        Err(_) => return item,
    };
    let written = block.items.iter().filter_map(|member| {
        let syn::ImplItem::Fn(method) = member else { return None };
        let (conditions, name) = (
            method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")),
            method.sig.ident.unraw().to_string(),
        );
        Some(quote_spanned!(Span::mixed_site()=> #(#conditions)* #name => true,))
    });
    let presence = quote_spanned!(Span::mixed_site()=>
        #[inline(always)]
        fn __koru_has(&self, effect: &str) -> bool { match effect { #(#written)* _ => false } }
    );
    block.items.push(syn::ImplItem::Verbatim(presence));
    block.into_token_stream()
}
