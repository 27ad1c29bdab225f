//! The procedural macros of the `koru` crate.
