//! Koru inside Rust. That this compiles under these lints is part of the test.
#![deny(warnings, unsafe_code)]
#![forbid(missing_docs, rust_2018_idioms)]

mod across;
mod allocation;
mod awaiting;
mod exits;
mod guest;
mod handlers;
mod patterns;
mod procs;
mod values;

/// Counts its drops.
struct Noisy<'c>(&'c std::cell::Cell<usize>);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}
