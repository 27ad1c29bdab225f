//! What the operators of `std/seq` call where a source or its elements are Rust's.

use core::marker::PhantomData;
use core::ops::{Add, ControlFlow};

use crate::control::{Resumed, Stop};
use crate::source::{Converted, IntoSource, Source};

type Arm<'a, T> = &'a mut dyn FnMut(T) -> Resumed<()>;

/// The source that `run` is the loop of. Once that is inlined, its reader is known and is inlined too.
#[inline(always)]
pub fn from_fn<T, F: FnOnce(Arm<'_, T>) -> Resumed<()>>(run: F) -> FromFn<F, T> {
    FromFn(run, PhantomData)
}

pub struct FromFn<F, T>(F, PhantomData<fn() -> T>);

impl<F: Clone, T> Clone for FromFn<F, T> {
    fn clone(&self) -> Self {
        FromFn(self.0.clone(), PhantomData)
    }
}

impl<F: Copy, T> Copy for FromFn<F, T> {}

impl<T, F: FnOnce(Arm<'_, T>) -> Resumed<()>> Source for FromFn<F, T> {}

impl<T, F: FnOnce(Arm<'_, T>) -> Resumed<()>> IntoSource for FromFn<F, T> {
    type Item = T;

    #[inline(always)]
    fn drive(self, mut take: impl FnMut(T) -> ControlFlow<()>) -> ControlFlow<()> {
        (self.0)(&mut |item| take(item).map_break(|()| Stop)).map_break(|Stop| ())
    }
}

/// One of two sources of different types.
#[derive(Clone, Copy)]
pub enum Either<L, R> {
    Left(L),
    Right(R),
}

impl<L: IntoSource, R: IntoSource<Item = L::Item>> Source for Either<L, R> {}

impl<L: IntoSource, R: IntoSource<Item = L::Item>> IntoSource for Either<L, R> {
    type Item = L::Item;

    #[inline]
    fn drive(self, take: impl FnMut(L::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        match self {
            Either::Left(source) => source.drive(take),
            Either::Right(source) => source.drive(take),
        }
    }
}

#[inline(always)]
pub fn source<S: IntoSource>(value: S) -> Converted<S> {
    value.into_source()
}

#[cfg(feature = "alloc")]
pub fn boxed<'s, S: IntoSource + 's>(value: S) -> crate::BoxedSource<'s, S::Item> {
    value.into_source().boxed()
}

#[diagnostic::on_unimplemented(
    message = "this source is run more than once, but it holds a value that cannot be cloned",
    label = "running it here uses it up",
    note = "make the source again for each run, or let it hold a reference"
)]
pub trait Repeatable {
    fn again(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<S: Clone> Repeatable for S {
    #[inline]
    fn again(&self) -> S {
        self.clone()
    }
}

#[inline]
pub fn again<S: Repeatable>(source: &S) -> S {
    source.again()
}

#[cfg(feature = "alloc")]
#[inline]
pub fn pulled<S: IntoSource>(source: S) -> impl Iterator<Item = S::Item> {
    source.pulled()
}

#[inline]
pub fn next<I: Iterator>(iterator: &mut I) -> Option<I::Item> {
    iterator.next()
}

#[inline]
pub fn cloned<T: Clone>(value: &T) -> T {
    value.clone()
}

#[inline]
pub fn zero<T: Default>() -> T {
    T::default()
}

/// The total has the type of the sum of two elements, so references to numbers add up to a number.
#[inline]
pub fn add<E: Add<Output = T>, T: Add<E, Output = T>>(element: E, total: T) -> T {
    total + element
}

#[inline]
pub fn is_least<T: Ord>(element: &T, best: &Option<T>) -> bool {
    best.as_ref().is_none_or(|best| element < best)
}

#[inline]
pub fn is_greatest<T: Ord>(element: &T, best: &Option<T>) -> bool {
    best.as_ref().is_none_or(|best| element > best)
}

#[track_caller]
pub fn never<T>() -> Converted<core::iter::Empty<T>> {
    panic!("a source is null")
}

/// What a Rust iterator may give where Koru expects a `T`.
#[diagnostic::on_unimplemented(message = "this source gives `{Self}`, but its elements must be `{T}`")]
pub trait Element<T> {
    fn element(self) -> T;
}

impl<T> Element<T> for T {
    #[inline]
    fn element(self) -> T {
        self
    }
}

impl<T: Clone> Element<T> for &T {
    #[inline]
    fn element(self) -> T {
        self.clone()
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        #[cfg(feature = "alloc")]
        impl Element<crate::Str> for $text {
            #[inline]
            fn element(self) -> crate::Str {
                crate::Str::from(&self[..])
            }
        }
    )*};
}

texts!(&str, &&str, alloc::string::String, &alloc::string::String);

#[inline]
pub fn element<T>(value: impl Element<T>) -> T {
    value.element()
}
