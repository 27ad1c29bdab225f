//! The Koru compiler. It does no IO: sources go in, code or diagnostics come out.

pub mod diagnostic;
pub mod ir;
pub mod name;
pub mod source;
