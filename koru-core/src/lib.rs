//! The Koru compiler. It does no IO: sources go in, code or diagnostics come out.

pub mod carrier;
pub mod diagnostic;
pub mod emit;
pub mod environment;
pub mod ir;
pub mod limits;
pub mod name;
pub mod rust_code;
pub mod source;
pub mod syntax;

pub mod check;
pub mod fold;
pub mod optimize;
pub mod parallel;
pub mod pipelines;
pub mod taps;
pub mod testing;
