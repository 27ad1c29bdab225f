//! The macros through which other blocks read this one. See `koru_core::carrier`.

use std::collections::HashMap;
use std::sync::Mutex;

use koru_core::Compilation;
use koru_core::carrier::{Cutter, Exports};
use koru_core::emit::rust::Unit;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote_spanned};

/// Exported macros share one namespace in a crate, and a `macro_rules!` may stamp out the same block twice.
fn unique(hash: &str) -> String {
    static SEEN: Mutex<Option<HashMap<String, usize>>> = Mutex::new(None);
    let mut seen = SEEN.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let count = seen.get_or_insert_default().entry(hash.into()).or_default();
    *count += 1;
    format!("{hash}_{count}")
}

/// A macro that adds `text` to its input, and hands that to the next macro that the input names.
fn carrier(name: &proc_macro2::Ident, text: &str) -> TokenStream {
    quote_spanned!(Span::mixed_site()=>
        #[doc(hidden)]
        #[macro_export]
        #[allow(non_local_definitions)]
        macro_rules! #name { ([$($next:tt)*] $($rest:tt)*) => { $($next)*! { $($rest)* #text } }; }
    )
}

/// The module of each tor, with its carriers.
pub fn outline(unit: &Unit<'_>, compilation: &Compilation, invocation: Span) -> TokenStream {
    let (at, mut exports) = (Span::mixed_site(), compilation.exports.clone());
    if exports.tors.is_empty() {
        return TokenStream::new();
    }
    // In a function, no module can name what stands beside it.
    exports.traits.linked = !exports.links.is_empty() && crate::place::is_item_of_module(invocation);
    let place = format!("{}:{:?}", std::env::var("CARGO_PKG_NAME").unwrap_or_default(), invocation.start());
    let cutter = Cutter::new(&exports, &place);
    let block = unique(cutter.block());
    let (whole, links) = (format_ident!("__koru_{block}", span = at), format_ident!("__koru_{block}_links", span = at));
    let linked = exports.traits.linked.then(|| quote_spanned!(at=> #[doc(hidden)] pub use super::#links as __links;));
    let modules = unit.outline_with(&|tor| {
        let name = format_ident!("__koru_{block}_{}", tor.0, span = at);
        let share = carrier(&name, &cutter.tor(&compilation.program[tor].name.key).encode());
        let own_links = (!exports.traits.linked).then(|| quote_spanned!(at=> #[doc(hidden)] pub mod __links {}));
        quote_spanned!(at=> #[doc(hidden)] pub mod __carriers { #share pub use {#name as share, #whole as whole}; } #linked #own_links)
    });
    let (whole, links) =
        (carrier(&whole, &cutter.whole().encode()), exports.traits.linked.then(|| link_module(&exports, &links)));
    quote_spanned!(at=> #whole #links #modules)
}

/// Leads on to the carriers of the tors that this block calls, however private they are.
fn link_module(exports: &Exports, name: &proc_macro2::Ident) -> TokenStream {
    let at = Span::mixed_site();
    let link = |(number, path): (usize, &TokenStream)| {
        let (name, outside) = (format_ident!("d{number}", span = at), quote_spanned!(at=> super::super));
        let mut trees = path.clone().into_iter();
        let path = match trees.next() {
            Some(TokenTree::Ident(first)) if first == "self" => outside.clone().into_iter().chain(trees).collect(),
            Some(TokenTree::Ident(first)) if first == "super" => quote_spanned!(at=> #outside::#path),
            _ => path.clone(),
        };
        quote_spanned!(at=> pub mod #name { use #outside::*; pub use #path::{__carriers, __links}; })
    };
    let links = exports.links.iter().enumerate().map(link);
    quote_spanned!(at=> #[doc(hidden)] pub mod #name { #(#links)* })
}
