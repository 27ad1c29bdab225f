//! The Rust back end.
//!
//! A tor is a function. One with effects also takes a closure that holds all the arms of its caller, and gives
//! `ControlFlow::Break` when an arm abandons it. Generated tokens have the macro's hygiene and the user's position.

/// `quote!` with the span `$writer.at`.
macro_rules! rust {
    ($writer:expr, $($tokens:tt)*) => { ::quote::quote_spanned!($writer.at=> $($tokens)*) };
}

mod awaiting;
mod calls;
mod constants;
mod conversions;
mod defaults;
mod dispatch;
mod exits;
mod expressions;
mod functions;
mod generics;
mod host;
mod loops;
mod numbers;
mod outline;
mod outside;
mod parallel;
mod places;
mod printing;
mod procs;
mod seek;
mod shapes;
mod sources;
mod state;
mod steps;
mod stubs;
mod types;
mod unit;
mod usage;
mod wire;
mod writer;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

pub(crate) use defaults::default_function;
pub use types::is_copy;
pub use unit::{Unit, rust_key};
pub(super) use {
    functions::Door, printing::print, printing::put, printing::writer as template_writer, types::Position,
};

use crate::Compilation;

/// A whole `main.rs`. It can also stand in a module.
pub fn program(compilation: &Compilation) -> TokenStream {
    Unit::new(compilation, Ident::new("koru", Span::call_site()), true).program()
}

/// The same as text, in which a panic names its Koru line. It must be compiled as `generated.rs`.
pub fn located_program(compilation: &Compilation) -> String {
    let mut unit = Unit::new(compilation, Ident::new("koru", Span::call_site()), true);
    unit.places = Some(Default::default());
    places::with_table(unit.program(), "__PLACES")
}

/// What a block expands to: an expression if it has flows, and else items.
pub fn block(compilation: &Compilation) -> TokenStream {
    let unit = Unit::new(compilation, Ident::new("koru", Span::call_site()), false);
    let (outline, bodies) = (unit.outline(), unit.bodies());
    quote!(#outline #bodies)
}
