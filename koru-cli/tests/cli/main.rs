//! Tests the `koru` command as its users meet it.

mod commands;
mod error_index;
mod formatting;
mod limits;
mod manual;
mod panics;
mod rust_files;
mod sandbox;
mod staging;
mod store_plans;
#[path = "../support/mod.rs"]
mod support;
mod testing;
