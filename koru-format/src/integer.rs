//! Integers, in decimal and in the bases that are powers of two.

use crate::{Buffer, Piece};

/// An integer, or a reference to one.
#[diagnostic::on_unimplemented(message = "the specs `x`, `X` and `b` print integers, and `{Self}` is not one")]
pub trait Integer {
    /// Whether it is negative, and its magnitude.
    fn sign_and_magnitude(&self) -> (bool, u128);
}

impl<T: Integer + ?Sized> Integer for &T {
    fn sign_and_magnitude(&self) -> (bool, u128) {
        (**self).sign_and_magnitude()
    }
}

impl<T: Integer + ?Sized> Integer for &mut T {
    fn sign_and_magnitude(&self) -> (bool, u128) {
        (**self).sign_and_magnitude()
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Piece for $int {
            #[inline]
            fn write(self, out: &mut Buffer) {
                itoa::Buffer::new().format(self).write(out);
            }
        }

        impl Integer for $int {
            #[inline]
            fn sign_and_magnitude(&self) -> (bool, u128) {
                (self.cmp(&0).is_lt(), self.abs_diff(0) as u128)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! bases {
    ($($(#[$doc:meta])* $name:ident $digits:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T: Integer>(pub T);

        impl<T: Integer> Piece for $name<T> {
            #[inline]
            fn write(self, out: &mut Buffer) {
                write_digits(self.0.sign_and_magnitude(), $digits, out);
            }
        }
    )*};
}

bases! {
    /// The spec `x`.
    LowerHex b"0123456789abcdef";
    /// The spec `X`.
    UpperHex b"0123456789ABCDEF";
    /// The spec `b`.
    Binary b"01";
}

#[inline]
fn write_digits<const BASE: usize>((negative, magnitude): (bool, u128), digits: &[u8; BASE], out: &mut Buffer) {
    if negative {
        out.bytes.push(b'-');
    }
    let places = magnitude.checked_ilog2().unwrap_or(0) / BASE.ilog2() + 1;
    let digit = |place: u32| digits[(magnitude >> (place * BASE.ilog2())) as usize % BASE];
    out.bytes.extend((0..places).rev().map(digit));
}
