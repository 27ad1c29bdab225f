//! Koru's `source<T>` in Rust.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::ops::ControlFlow;

/// What converts to a [`Source`]: every `IntoIterator`, and every source.
///
/// A `source<T>` parameter of a tor takes any of these, and so does `std/seq:of`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a source",
    label = "expected an `IntoIterator` or a `koru::Source`"
)]
pub trait IntoSource: Sized {
    /// The type of the elements.
    type Item;

    /// Hands each element to `take`, until there are no more or `take` breaks. Tells which of the two it was.
    fn drive(self, take: impl FnMut(Self::Item) -> ControlFlow<()>) -> ControlFlow<()>;

    /// The same elements, with the methods of [`Source`].
    ///
    /// ```
    /// use koru::{IntoSource, Source};
    ///
    /// assert_eq!([3, 4, 5].into_source().fold(0, |total, n| total + n), 12);
    /// ```
    #[inline]
    fn into_source(self) -> Converted<Self> {
        Converted(self)
    }

    /// The elements after the first `count`.
    #[doc(hidden)]
    #[inline(always)]
    fn after(self, count: usize) -> impl IntoSource<Item = Self::Item> {
        crate::seq::Counted(self, count)
    }

    /// Like [`IntoSource::drive`], but stops after element `count`, which is not 0.
    #[doc(hidden)]
    #[inline(always)]
    fn drive_first(self, mut count: usize, mut take: impl FnMut(Self::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut end = ControlFlow::Continue(());
        let _ = self.drive(|item| {
            (end, count) = (take(item), count - 1);
            if count == 0 { ControlFlow::Break(()) } else { end }
        });
        end
    }

    /// The elements one by one. What cannot be paused is run to its end first.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    fn pulled(self) -> impl Iterator<Item = Self::Item> {
        self.into_source().collect::<Vec<_>>().into_iter()
    }
}

impl<I: IntoIterator> IntoSource for I {
    type Item = I::Item;

    #[inline(always)]
    fn drive(self, take: impl FnMut(I::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        self.into_iter().try_for_each(take)
    }

    #[inline(always)]
    fn after(self, count: usize) -> impl IntoSource<Item = I::Item> {
        self.into_iter().skip(count)
    }

    /// rustc vectorizes this loop, and not `try_for_each` of a `take`.
    #[inline(always)]
    fn drive_first(self, count: usize, mut take: impl FnMut(I::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        for item in self.into_iter().take(count) {
            take(item)?;
        }
        ControlFlow::Continue(())
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn pulled(self) -> impl Iterator<Item = I::Item> {
        self.into_iter()
    }
}

/// A pipeline that has not run yet. Write `impl Source<Item = T>` to keep or return one.
///
/// Running a source uses it up. One that a tor returns is `Clone` or `Copy` if all that it holds is.
///
/// ```
/// use koru::Source;
///
/// koru::koru! {
///     import std/seq
///
///     tor squares { n: usize } -> source<usize>
///     squares = std/seq:of(0..n) |> std/seq:select(i => i * i)
/// }
///
/// let small = squares(4);
/// assert_eq!(small.collect::<Vec<_>>(), [0, 1, 4, 9]);
/// assert_eq!(small.fold(0, |total, square| total + square), 14);
/// assert_eq!(small.try_for_each(|square| if square < 2 { Ok(()) } else { Err(square) }), Err(4));
/// ```
#[must_use = "a source runs nothing until it is read"]
pub trait Source: IntoSource {
    // These are always inlined, so that a total is a local before the loop around it is optimized.

    /// Runs it, and hands each element to `take`.
    #[inline(always)]
    fn for_each(self, mut take: impl FnMut(Self::Item)) {
        let _ = self.drive(|item| {
            take(item);
            ControlFlow::Continue(())
        });
    }

    /// Runs it until `take` gives an `Err`, a `None` or a `Break`, which stops the source and is returned.
    #[inline(always)]
    fn try_for_each<R: Verdict>(self, mut take: impl FnMut(Self::Item) -> R) -> R {
        let mut last = R::GO_ON;
        let _ = self.drive(|item| {
            last = take(item);
            if last.stops() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        last
    }

    /// Runs it, and combines the elements from first to last.
    #[inline(always)]
    fn fold<B>(self, start: B, mut combine: impl FnMut(B, Self::Item) -> B) -> B {
        const KEPT: &str = "the total is put back after each element";
        let mut total = Some(start);
        self.for_each(|item| total = Some(combine(total.take().expect(KEPT), item)));
        total.expect(KEPT)
    }

    /// Runs it, and gathers the elements.
    #[inline]
    fn collect<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        self.for_each(|item| collection.extend(Some(item)));
        collection
    }

    /// Erases its type, at the price of one allocation and an indirect call for each element.
    #[cfg(feature = "alloc")]
    fn boxed<'s>(self) -> BoxedSource<'s, Self::Item>
    where
        Self: 's,
    {
        BoxedSource(Box::new(|take| self.drive(take)))
    }

    /// As [`Source::boxed`], for a source that is to be run many times: the result is `Clone`.
    #[cfg(feature = "alloc")]
    fn shared<'s>(self) -> SharedSource<'s, Self::Item>
    where
        Self: Clone + 's,
    {
        SharedSource(Rc::new(move |take| self.clone().drive(take)))
    }
}

/// What the closure of [`Source::try_for_each`] may give: `Result<(), E>`, `Option<()>` or `ControlFlow<B>`.
pub trait Verdict {
    /// The value that lets the source go on.
    const GO_ON: Self;

    /// Whether this is any other value.
    fn stops(&self) -> bool;
}

macro_rules! verdicts {
    ($(<$($generic:ident)?> $ty:ty = $go_on:expr, $stops:ident;)*) => {$(
        impl<$($generic)?> Verdict for $ty {
            const GO_ON: Self = $go_on;

            #[inline]
            fn stops(&self) -> bool {
                self.$stops()
            }
        }
    )*};
}

verdicts! {
    <E> Result<(), E> = Ok(()), is_err;
    <> Option<()> = Some(()), is_none;
    <B> ControlFlow<B> = ControlFlow::Continue(()), is_break;
}

/// What [`IntoSource::into_source`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "a source runs nothing until it is read"]
pub struct Converted<S>(S);

impl<S: IntoSource> Source for Converted<S> {}

impl<S: IntoSource> IntoSource for Converted<S> {
    type Item = S::Item;

    #[inline(always)]
    fn drive(self, take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.drive(take)
    }

    #[inline(always)]
    fn after(self, count: usize) -> impl IntoSource<Item = S::Item> {
        self.0.after(count)
    }

    #[inline(always)]
    fn drive_first(self, count: usize, take: impl FnMut(S::Item) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.drive_first(count, take)
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn pulled(self) -> impl Iterator<Item = S::Item> {
        self.0.pulled()
    }
}

/// The reader of a source whose code cannot be generic over it.
#[cfg(feature = "alloc")]
type Reader<'r, T> = &'r mut dyn FnMut(T) -> ControlFlow<()>;

macro_rules! erased {
    ($(#[$doc:meta] $name:ident: $pointer:ident<dyn $function:ident>;)*) => {$(
        #[$doc]
        #[cfg(feature = "alloc")]
        #[must_use = "a source runs nothing until it is read"]
        pub struct $name<'s, T>($pointer<dyn $function(Reader<'_, T>) -> ControlFlow<()> + 's>);

        #[cfg(feature = "alloc")]
        impl<T> Source for $name<'_, T> {}

        #[cfg(feature = "alloc")]
        impl<T> IntoSource for $name<'_, T> {
            type Item = T;

            fn drive(self, mut take: impl FnMut(T) -> ControlFlow<()>) -> ControlFlow<()> {
                (self.0)(&mut take)
            }
        }

        #[cfg(feature = "alloc")]
        impl<T> core::fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

erased! {
    /// What [`Source::boxed`] gives. Rust also gets a source in this form inside an outcome, a record or a pulse.
    BoxedSource: Box<dyn FnOnce>;
    /// What [`Source::shared`] gives.
    SharedSource: Rc<dyn Fn>;
}

#[cfg(feature = "alloc")]
impl<T> Clone for SharedSource<'_, T> {
    fn clone(&self) -> Self {
        SharedSource(Rc::clone(&self.0))
    }
}
