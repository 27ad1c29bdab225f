//! What a user of the macro sees.
//!
//! | Path | Holds | To accept a change |
//! |---|---|---|
//! | `tests/refusals/CODE.rs` | a program that does not compile, beside rustc's whole output | `TRYBUILD=overwrite` |
//! | `tests/expansions/name.rs` | a program, beside its expansion | `MACROTEST=overwrite` |
//!
//! The doctests of this crate are the Rust examples of the README and of `docs/`.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/manual.rs"));
