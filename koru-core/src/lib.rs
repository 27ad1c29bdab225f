//! The Koru compiler. It does no IO: sources go in, code or diagnostics come out.

mod awaits;
pub mod blocks;
pub mod carrier;
pub mod check;
mod compile;
pub mod diagnostic;
pub mod emit;
pub mod environment;
pub mod fold;
mod hygiene;
pub mod ir;
pub mod library;
pub mod limits;
pub mod lower;
pub mod name;
pub mod optimize;
pub mod parallel;
pub mod pipelines;
pub mod rust_code;
pub mod source;
pub mod syntax;
pub mod taps;
pub mod testing;

pub use compile::{Compilation, compile};
