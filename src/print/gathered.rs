//! Templates that become a text, or that go through Rust's own printing.

use koru_format::{Buffer, Piece};

use crate::Str;

/// Gathers one template. Its methods stay out of line, which keeps the generated code quick to compile.
#[derive(Debug)]
pub struct Gathered(Buffer);

impl Gathered {
    /// Starts a template that must stay UTF-8.
    #[inline(never)]
    pub fn text() -> Gathered {
        #[cfg(feature = "std")]
        if let Ok(spare) = with_std::SPARE.try_with(core::cell::Cell::take) {
            return Gathered(spare);
        }
        Gathered(Buffer::for_text())
    }

    #[inline(never)]
    pub fn put(&mut self, piece: impl Piece) {
        piece.write(&mut self.0);
    }

    pub fn to_str(&self) -> Str {
        Str::from(&*self.0.to_text())
    }
}

#[cfg(feature = "std")]
mod with_std {
    use core::cell::Cell;
    use std::io::{Write, stderr, stdout};

    use super::{Buffer, Gathered};
    use crate::print::stdout::{check_write, flush};

    const SPARE_BYTES: usize = 16 << 10;

    std::thread_local! {
        /// The memory of the last template, so that printing in a loop allocates once.
        pub static SPARE: Cell<Buffer> = const { Cell::new(Buffer::for_text()) };
    }

    impl Gathered {
        /// Starts a template for [`Gathered::write_to_stderr`].
        pub fn bytes() -> Gathered {
            Gathered(Buffer::for_bytes())
        }

        /// Prints inside Rust, where `print!` keeps the order with the host's output and lets tests capture it.
        #[track_caller]
        pub fn print(&self) {
            std::print!("{}", self.0.to_text());
            // Rust's stream holds back an unfinished line, and the host may be the next to read or wait.
            if !self.0.as_bytes().ends_with(b"\n") {
                check_write(stdout().flush(), "output");
            }
        }

        /// Prints to standard error inside Rust.
        #[track_caller]
        pub fn eprint(&self) {
            std::eprint!("{}", self.0.to_text());
        }

        /// Prints to the standard error of a whole program.
        #[track_caller]
        pub fn write_to_stderr(&self) {
            flush();
            check_write(stderr().write_all(self.0.as_bytes()), "error");
        }
    }

    impl Drop for Gathered {
        #[inline(never)]
        fn drop(&mut self) {
            if self.0.is_text() && self.0.as_bytes().len() <= SPARE_BYTES {
                self.0.truncate(0);
                // The thread may be ending, and then there is no next template.
                _ = SPARE.try_with(|spare| spare.set(core::mem::take(&mut self.0)));
            }
        }
    }
}
