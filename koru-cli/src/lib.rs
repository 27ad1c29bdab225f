//! What the `koru` command is made of. It is a library so that the project's tests can share it, and is not an API.

pub mod build;
mod cache;
pub mod commands;
pub mod environment;
pub mod failure;
pub mod format;
pub mod graph;
pub mod index;
pub mod listing;
pub mod report;
mod runtime;
pub mod rustc;
pub mod testing;
pub mod units;
pub mod zig;
