pub use crate::dispatch::{Nearby, VectorUnit, aside, dispatch_over, dispatch_with, limit_vector_unit, opaque};
// Each is named here under its feature, so that rustc tells a user who lacks one which it is.
#[cfg(feature = "std")]
pub use crate::library::{arguments, files, input, profiler, run_program, time};
#[cfg(feature = "alloc")]
pub use crate::library::{handles, parallel_map};
pub use crate::library::{split, stores, trap};
#[cfg(feature = "alloc")]
pub use crate::table::Table;

/// The writers and the pieces of templates.
#[cfg(feature = "alloc")]
pub mod print {
    pub use crate::print::*;

    /// A template that goes to a stream.
    #[cfg(feature = "std")]
    pub type Streamed = Gathered;
}

/// The boundary with Zig.
#[cfg(feature = "alloc")]
pub mod zig {
    pub use crate::zig::*;
}

/// Scans over Rust's values.
pub mod seek {
    pub use crate::seek::*;
}

/// Sources and elements that are Rust's.
pub mod seq {
    pub use crate::seq::*;
}

/// The sort of `order-by`.
#[cfg(feature = "alloc")]
pub mod sorting {
    pub use crate::sorting::*;
}

pub use crate::control::*;
pub use crate::mailbox::{Mailbox, Suspend, fired};
pub use crate::numbers::*;
pub use crate::values::*;

// Generated code names these through here, since the user's scope may give their names other meanings.
#[cfg(feature = "alloc")]
pub use alloc::{boxed::Box, string::String, vec::Vec};
pub use core::cfg;
pub use core::hint::select_unpredictable;
pub use core::mem::take;
pub use core::ops::ControlFlow::{Break, Continue};
pub use core::prelude::v1::{
    Clone, Copy, Default, DoubleEndedIterator, Err, FnMut, From, Into, IntoIterator, Iterator, None, Ok, Option, Ord,
    Result, Sized, Some,
};
pub use core::task::Poll::{self, Pending, Ready};
#[cfg(not(koru_runtime_only))]
pub use koru_macros::resume;

#[doc(hidden)]
#[macro_export]
macro_rules! __only_in_tests {
    ($($item:item)*) => { $(#[cfg(test)] $item)* };
}
pub use __only_in_tests as only_in_tests;
