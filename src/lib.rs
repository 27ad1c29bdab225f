//! Checked control flow for Rust.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod control;
mod dispatch;
mod library;
#[cfg(feature = "alloc")]
mod list;
mod mailbox;
mod numbers;
#[cfg(feature = "alloc")]
mod print;
mod seek;
mod seq;
#[cfg(feature = "alloc")]
mod sorting;
mod source;
#[cfg(feature = "alloc")]
mod table;
mod text;
mod values;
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

pub use dispatch::{VectorUnit, dispatch, limit_vector_unit};

/// Compiles the Koru between its braces. A block without a top-level flow gives items, and one with flows is an expression.
///
/// ```
/// koru::koru! {
///     tor halve { n: i64 }
///     | even i64
///     | odd
///
///     halve = if(n % 2 == 0)
///     | then => even n / 2
///     | else => odd
/// }
///
/// assert!(matches!(halve(7), halve::Outcome::Odd));
/// let half = koru::koru! {
///     halve(n: 10)
///     | even h -> h
///     | odd -> 0
/// };
/// assert_eq!(half, 5);
/// ```
#[cfg(not(koru_runtime_only))]
pub use koru_macros::koru;

/// Does what [`koru!`] does, for a `.k` file. The path is relative to the root of the package.
#[cfg(not(koru_runtime_only))]
pub use koru_macros::include_koru;

/// On an `impl name::Handler`: an optional effect is present exactly when its method is written.
#[cfg(not(koru_runtime_only))]
pub use koru_macros::handler;
