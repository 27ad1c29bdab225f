pub use crate::dispatch::{VectorUnit, dispatch, limit_vector_unit};
pub use crate::library::*;
#[cfg(feature = "alloc")]
pub use crate::table::Table;

/// The writers and the pieces of templates.
#[cfg(feature = "alloc")]
pub mod print {
    pub use crate::print::*;
}

/// The boundary with Zig.
#[cfg(feature = "alloc")]
pub mod zig {
    pub use crate::zig::*;
}

/// Sources and elements that are Rust's.
pub mod seq {
    pub use crate::seq::*;
}
