//! Where templates print. A writer takes the pieces of one template, and passes them on whole when it is finished.

mod gathered;
#[cfg(feature = "std")]
mod stdout;

pub use core::fmt::Alignment;

pub use gathered::Gathered;
pub use koru_format::{Binary, Buffer, Byte, Debugged, Displayed, Fixed, LowerHex, Padded, Piece, UpperHex};
#[cfg(feature = "std")]
pub(crate) use stdout::drain;
#[cfg(all(feature = "std", unix))]
pub(crate) use stdout::drain_while_aborting;
#[cfg(feature = "std")]
pub use stdout::{InlineStdout, Stdout, flush, hand_over};

use crate::Str;

/// The spec `c`, for a byte or a reference to one.
#[inline]
pub fn byte(value: impl core::borrow::Borrow<u8>) -> Byte {
    Byte(*value.borrow())
}

impl Piece for &Str {
    #[inline]
    fn write(self, out: &mut Buffer) {
        self.as_str().write(out);
    }
}
