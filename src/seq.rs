//! What the operators of `std/seq` call where a source or its elements are Rust's.

use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ops::{Add, ControlFlow, Deref};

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

/// A source, and how many of its elements are given.
pub struct First<S>(pub S, pub usize);

impl<S: IntoSource> IntoSource for First<S> {
    type Item = S::Item;

    #[inline(always)]
    fn drive(self, take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.1 == 0 { ControlFlow::Continue(()) } else { self.0.drive_first(self.1, take) }
    }
}

/// What [`After`] runs for a source that is no iterator.
pub struct Counted<S>(pub S, pub usize);

impl<S: IntoSource> IntoSource for Counted<S> {
    type Item = S::Item;

    #[inline(always)]
    fn drive(self, mut take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        let Counted(source, mut left) = self;
        source.drive(|item| match left.checked_sub(1) {
            Some(fewer) => {
                left = fewer;
                ControlFlow::Continue(())
            }
            None => take(item),
        })
    }
}

/// A source, and how many of its elements are passed over. It is not started before it is run.
pub struct After<S>(pub S, pub usize);

impl<S: IntoSource> IntoSource for After<S> {
    type Item = S::Item;

    #[inline(always)]
    fn drive(self, take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.after(self.1).drive(take)
    }

    #[inline(always)]
    fn drive_first(self, count: usize, take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.after(self.1).drive_first(count, take)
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

/// A value to be ordered. A float has the methods itself, and any `Ord` type gets them through `Deref`.
pub struct Key<'k, T>(OrdKey<'k, T>);

pub struct OrdKey<'k, T>(&'k T);

#[inline]
pub fn key<T>(value: &T) -> Key<'_, T> {
    Key(OrdKey(value))
}

impl<'k, T> Deref for Key<'k, T> {
    type Target = OrdKey<'k, T>;

    #[inline]
    fn deref(&self) -> &OrdKey<'k, T> {
        &self.0
    }
}

/// Ordered in IEEE total order.
pub trait Float {
    fn total_order(&self, other: &Self) -> Ordering;
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Float for $float {
            #[inline]
            fn total_order(&self, other: &Self) -> Ordering {
                self.total_cmp(other)
            }
        }
    )*};
}

floats!(f32, f64, &f32, &f64);

macro_rules! keys {
    ($($key:ident where $bound:ident: |$this:ident, $other:ident| $order:expr;)*) => {$(
        impl<T> $key<'_, T> where T: $bound {
            #[inline]
            pub fn order(&$this, $other: &T) -> Ordering {
                $order
            }

            #[inline]
            pub fn is_least(&self, best: &Option<T>) -> bool {
                best.as_ref().is_none_or(|best| self.order(best).is_lt())
            }

            #[inline]
            pub fn is_greatest(&self, best: &Option<T>) -> bool {
                best.as_ref().is_none_or(|best| self.order(best).is_gt())
            }
        }
    )*};
}

keys! {
    Key where Float: |self, other| self.0.0.total_order(other);
    OrdKey where Ord: |self, other| self.0.cmp(other);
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
