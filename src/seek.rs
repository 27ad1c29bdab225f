//! Lets a loop over Rust's own values pass over the elements that its guard refuses, with vector instructions.
//!
//! The guard then runs past the hit, which is unseen only if it works on plain numbers. A macro cannot know that, but
//! method lookup can: each wrapper here has a method for plain numbers, and derefs to one of the same name for the rest.

use core::ops::{Deref, DerefMut};
use core::slice::Iter;

/// An early hit is found before any chunk is tested.
const FIRST_STRETCH: usize = 16;
const CHUNK: usize = 64;

/// A type whose operators are the compiler's own.
pub trait Plain {}

macro_rules! plain {
    ($($ty:ty),*) => {$(impl Plain for $ty {})*};
}

plain!(bool, char, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Plain> Plain for &T {}

/// What indexes as a slice of plain numbers does.
pub trait Numbers {
    type Number;

    fn numbers(&self) -> &[Self::Number];
}

macro_rules! numbers {
    ($number:ty, $view:expr; $([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> Numbers for $ty {
            type Number = $number;

            #[inline(always)]
            fn numbers(&self) -> &[$number] {
                $view(self)
            }
        }
    )*};
}

numbers!(T, core::convert::identity; [T: Plain] [T], [T: Plain, const N: usize] [T; N]);
numbers!(T::Number, T::numbers; [T: Numbers + ?Sized] &T, [T: Numbers + ?Sized] &mut T);
#[cfg(feature = "alloc")]
numbers!(T, alloc::vec::Vec::as_slice; [T: Plain] alloc::vec::Vec<T>);
#[cfg(feature = "alloc")]
numbers!(T::Number, T::numbers; [T: Numbers + ?Sized] alloc::boxed::Box<T>);

/// A value that a guard reads.
#[derive(Debug)]
pub struct Seen<'v, T: ?Sized>(Unknown<'v, T>);

/// It indexes as its value does, so that a guard compiles, but has no elements to test.
#[derive(Debug)]
pub struct Unknown<'v, T: ?Sized>(&'v T);

impl<'v, T: ?Sized> Seen<'v, T> {
    #[inline(always)]
    pub fn of(value: &'v T) -> Self {
        Seen(Unknown(value))
    }
}

impl<T: Plain + ?Sized> Seen<'_, T> {
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        true
    }
}

impl<'v, T: Numbers + ?Sized> Seen<'v, T> {
    /// The number of elements. The minimum changes nothing, but has the address loaded here, and not under a guard in
    /// the loop, where it would keep the loop from being vectorized.
    #[inline(always)]
    pub fn extent(&self) -> usize {
        let numbers = self.0.0.numbers();
        numbers.len().min(!numbers.as_ptr().addr())
    }

    #[inline(always)]
    pub fn window(&self, from: usize, count: usize) -> &'v [T::Number] {
        &self.0.0.numbers()[from..][..count]
    }
}

impl<'v, T: ?Sized> Unknown<'v, T> {
    pub fn is_plain(&self) -> bool {
        false
    }

    pub fn extent(&self) -> usize {
        0
    }

    pub fn window(&self, _: usize, _: usize) -> &'v T {
        self.0
    }
}

impl<'v, T: ?Sized> Deref for Seen<'v, T> {
    type Target = Unknown<'v, T>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The iterator of a loop.
#[derive(Debug)]
pub struct Items<'i, I>(OtherItems<'i, I>);

#[derive(Debug)]
pub struct OtherItems<'i, I>(&'i mut I);

impl<'i, I> Items<'i, I> {
    #[inline(always)]
    pub fn of(iterator: &'i mut I) -> Self {
        Items(OtherItems(iterator))
    }
}

impl<'a, T: Plain> Items<'_, Iter<'a, T>> {
    /// Drops some of the items before the first that passes `guard`.
    #[inline(always)]
    pub fn skip_refused(&mut self, guard: impl Fn(&'a T) -> bool) {
        let items = self.0.0.as_slice();
        let start = start(
            0,
            items.len(),
            #[inline(always)]
            |from, count| {
                let window = &items[from..][..count];
                any(
                    count,
                    #[inline(always)]
                    |at| guard(&window[at]),
                )
            },
        );
        *self.0.0 = items[start..].iter();
    }
}

impl<I: Iterator> OtherItems<'_, I> {
    pub fn skip_refused(&mut self, _: impl Fn(I::Item) -> bool) {}
}

impl<'i, I> Deref for Items<'i, I> {
    type Target = OtherItems<'i, I>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<I> DerefMut for Items<'_, I> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A position from `low` on that no hit comes before. `has_hit(from, count)` is asked only of positions below `high`.
#[inline(always)]
pub fn start(low: usize, high: usize, has_hit: impl Fn(usize, usize) -> bool) -> usize {
    if high.saturating_sub(low) < FIRST_STRETCH + CHUNK {
        return low;
    }
    let mut next = low + FIRST_STRETCH;
    (low..next).find(|&at| has_hit(at, 1)).unwrap_or_else(|| {
        crate::dispatch(
            #[inline(always)]
            move || {
                while high - next >= CHUNK && !has_hit(next, CHUNK) {
                    next += CHUNK;
                }
                next
            },
        )
    })
}

/// Unlike [`Iterator::any`], it goes on after a hit, and so has no branch.
#[inline(always)]
pub fn any(count: usize, is_hit: impl Fn(usize) -> bool) -> bool {
    let mut found = false;
    for at in 0..count {
        found |= is_hit(at);
    }
    // Its caller's branch could otherwise become a switch on the last element, and that is not vectorized.
    crate::dispatch::opaque(found.into()) != 0
}
