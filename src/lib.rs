//! Checked control flow for Rust.
#![no_std]
