//! Checked control flow for Rust.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod control;
mod dispatch;
mod mailbox;
mod numbers;
mod values;
mod library;
#[cfg(feature = "alloc")]
mod list;
#[cfg(feature = "alloc")]
mod print;
mod seq;
mod source;
#[cfg(feature = "alloc")]
mod table;
mod text;
#[cfg(feature = "alloc")]
mod zig;

/// What generated code calls. It is not an API, and changes with the compiler.
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(feature = "alloc")]
pub use list::List;
#[cfg(feature = "alloc")]
pub use source::{BoxedSource, SharedSource};
pub use source::{Converted, IntoSource, Source, Verdict};
pub use text::Str;
