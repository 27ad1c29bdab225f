//! Floats: the shortest decimal that reads back as the same value, never with an exponent.

use alloc::vec::Vec;
use core::iter::repeat_n;

use crate::{Buffer, Piece};

/// A float, or a reference to one.
#[diagnostic::on_unimplemented(message = "`.digits` in a hole applies to floats, and `{Self}` is not one")]
pub trait Float {
    fn write_shortest(&self, out: &mut Buffer);
}

impl<T: Float + ?Sized> Float for &T {
    fn write_shortest(&self, out: &mut Buffer) {
        (**self).write_shortest(out);
    }
}

impl<T: Float + ?Sized> Float for &mut T {
    fn write_shortest(&self, out: &mut Buffer) {
        (**self).write_shortest(out);
    }
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Float for $float {
            fn write_shortest(&self, out: &mut Buffer) {
                if self.is_nan() { "nan".write(out) } else { write_plain(zmij::Buffer::new().format(*self), out) }
            }
        }

        impl Piece for $float {
            #[inline]
            fn write(self, out: &mut Buffer) {
                self.write_shortest(out);
            }
        }
    )*};
}

floats!(f32 f64);

/// Writes `7.0` as `7`, `1.5e-7` as `0.00000015` and `1.2e+21` as `1200000000000000000000`.
fn write_plain(shortest: &str, out: &mut Buffer) {
    // An exponent is at most `e-324`.
    let mark = shortest.bytes().rev().take(5).position(|byte| byte == b'e').map(|back| shortest.len() - 1 - back);
    let Some(mark) = mark else { return shortest.strip_suffix(".0").unwrap_or(shortest).write(out) };
    let exponent: isize = shortest[mark + 1..].parse().expect("an exponent is an integer");
    let (sign, mantissa) = shortest[..mark].split_at(usize::from(shortest.starts_with('-')));
    let digits = mantissa.bytes().filter(u8::is_ascii_digit);
    sign.write(out);
    if exponent < 0 {
        "0.".write(out);
        out.bytes.extend(repeat_n(b'0', exponent.unsigned_abs() - 1).chain(digits));
    } else {
        // An exponent is used only where it is larger than the number of digits that the type can need.
        out.bytes.extend(digits.chain(core::iter::repeat(b'0')).take(exponent.unsigned_abs() + 1));
    }
}

/// A float with this many digits after its point: the shortest decimal, rounded half away from zero or padded.
#[derive(Debug)]
pub struct Fixed<T: Float>(pub T, pub usize);

impl<T: Float> Piece for Fixed<T> {
    fn write(self, out: &mut Buffer) {
        let start = out.bytes.len();
        self.0.write_shortest(out);
        let first_digit = start + usize::from(out.bytes[start] == b'-');
        if out.bytes[first_digit].is_ascii_digit() {
            fix_digits(&mut out.bytes, first_digit, self.1);
        }
    }
}

fn fix_digits(bytes: &mut Vec<u8>, start: usize, digits: usize) {
    let point = bytes[start..].iter().position(|&byte| byte == b'.').map_or(bytes.len(), |at| start + at);
    if point == bytes.len() {
        bytes.push(b'.');
    }
    let rounds_up = bytes.get(point + 1 + digits).is_some_and(|&dropped| dropped >= b'5');
    bytes.resize(if digits == 0 { point } else { point + 1 + digits }, b'0');
    if !rounds_up {
        return;
    }
    for digit in bytes[start..].iter_mut().rev().filter(|byte| **byte != b'.') {
        if *digit < b'9' {
            *digit += 1;
            return;
        }
        *digit = b'0';
    }
    bytes.insert(start, b'1');
}
