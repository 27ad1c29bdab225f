//! Koru's arithmetic where it is not one of Rust's operators.

use crate::library::trap;

/// An integer that a checked cast can give.
pub trait Integer: Sized {
    fn from_signed(value: i128) -> Option<Self>;
    fn from_unsigned(value: u128) -> Option<Self>;
    fn from_real(value: f64) -> Option<Self>;
}

#[diagnostic::on_unimplemented(message = "this Koru operation needs a number, but found `{Self}`")]
pub trait Number: Copy {
    type Magnitude;
    fn abs(self) -> Self::Magnitude;
    /// The remainder that has the sign of `divisor`.
    fn modulo(self, divisor: Self) -> Self;
    fn div_floor(self, divisor: Self) -> Self;
    fn try_fit<T: Integer>(self) -> Option<T>;

    /// `@intCast` and `@intFromFloat`.
    #[inline(always)]
    #[track_caller]
    fn fit<T: Integer>(self) -> T {
        match self.try_fit() {
            Some(value) => value,
            None => trap("the value does not fit the type that it is cast to"),
        }
    }
}

#[diagnostic::on_unimplemented(message = "this Koru operation needs an integer, but found `{Self}`")]
pub trait Whole: Number {
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn div_exact(self, divisor: Self) -> Self;
}

macro_rules! integers {
    ($from:ident, $magnitude:expr; $($ty:ident $unsigned:ident),*) => {$(
        impl Integer for $ty {
            #[inline(always)]
            fn from_signed(value: i128) -> Option<Self> {
                let cast = value as Self;
                if cast as i128 == value && (cast > 0) == (value > 0) { Some(cast) } else { None }
            }

            #[inline(always)]
            fn from_unsigned(value: u128) -> Option<Self> {
                if value <= Self::MAX as u128 { Some(value as Self) } else { None }
            }

            #[inline(always)]
            fn from_real(value: f64) -> Option<Self> {
                // `MIN - 1` may round to `MIN`. `MAX + 1` is a power of two, so it is exact.
                let (low, high) = (Self::MIN as f64, (Self::MAX / 2 + 1) as f64 * 2.0);
                if (value >= low || value > low - 1.0) && value < high { Some(value as Self) } else { None }
            }
        }

        impl Number for $ty {
            type Magnitude = $unsigned;

            #[inline(always)]
            fn abs(self) -> $unsigned {
                $magnitude(self)
            }

            #[inline(always)]
            #[track_caller]
            fn modulo(self, divisor: Self) -> Self {
                let rest = self.wrapping_rem(divisor);
                if rest != 0 && (rest > 0) != (divisor > 0) { rest + divisor } else { rest }
            }

            #[inline(always)]
            #[track_caller]
            fn div_floor(self, divisor: Self) -> Self {
                let (quotient, rest) = (self / divisor, self % divisor);
                if rest != 0 && (rest > 0) != (divisor > 0) { quotient - 1 } else { quotient }
            }

            #[inline(always)]
            fn try_fit<T: Integer>(self) -> Option<T> {
                T::$from(self as _)
            }
        }

        impl Whole for $ty {
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            #[track_caller]
            fn div_exact(self, divisor: Self) -> Self {
                if self % divisor == 0 { self / divisor } else { trap("the exact division leaves a remainder") }
            }
        }
    )*};
}

integers!(from_signed, Self::unsigned_abs; i8 u8, i16 u16, i32 u32, i64 u64, i128 u128, isize usize);
integers!(from_unsigned, core::convert::identity; u8 u8, u16 u16, u32 u32, u64 u64, u128 u128, usize usize);

macro_rules! floats {
    ($($ty:ident),*) => {$(
        impl Number for $ty {
            type Magnitude = Self;

            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn modulo(self, divisor: Self) -> Self {
                let rest = self % divisor;
                if rest != 0.0 && (self < 0.0) != (divisor < 0.0) { rest + divisor } else { rest }
            }

            #[inline(always)]
            fn div_floor(self, divisor: Self) -> Self {
                // `floor` needs `std`. A float this large has no fraction.
                let quotient = self / divisor;
                let whole = if quotient.abs() < 1.0 / Self::EPSILON { (quotient as i64 as Self).copysign(quotient) } else { quotient };
                if whole > quotient { whole - 1.0 } else { whole }
            }

            #[inline(always)]
            fn try_fit<T: Integer>(self) -> Option<T> {
                T::from_real(self.into())
            }
        }
    )*};
}

floats!(f32, f64);

/// `@min` of Rust values. As with floats, one that has no order gives way.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a || a.partial_cmp(&a).is_none() { b } else { a }
}

#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a || a.partial_cmp(&a).is_none() { b } else { a }
}

/// The sign of `signed - unsigned`.
#[inline(always)]
pub fn order(signed: i128, unsigned: u128) -> i8 {
    u128::try_from(signed).map_or(-1, |signed| signed.cmp(&unsigned) as i8)
}

/// Of two integers. Unoptimized, `Ord::min` is a call.
#[inline(always)]
pub fn lesser<T: Ord>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline(always)]
pub fn greater<T: Ord>(a: T, b: T) -> T {
    if b < a { a } else { b }
}
