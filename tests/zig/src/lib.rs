//! Tests of the boundary between Rust and Zig. Those in `parity` run on both back ends.
#![cfg(test)]
#![deny(warnings)]

mod memory;
mod procs;

use std::panic::{AssertUnwindSafe, catch_unwind};

macro_rules! on_both_back_ends {
    ($($name:ident: $file:literal,)*) => {$(
        #[forbid(unsafe_code)]
        mod $name {
            mod zig {
                include!(concat!("../parity/", $file));
            }
            mod rust {
                include!(concat!(env!("OUT_DIR"), "/", $file));
            }
        }
    )*};
}

on_both_back_ends! {
    control: "control.rs",
    faults: "faults.rs",
    hosting: "hosting.rs",
    state: "state.rs",
    values: "values.rs",
}

/// The value of `work`, or the message of its panic.
fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast_ref::<&str>().map_or("not a text".into(), |message| message.to_string()),
    })
}
