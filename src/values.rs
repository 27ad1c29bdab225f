//! Operations on values that are too long to write out at each use.

use core::ops::Deref;

/// `value`, coerced to a `T`.
#[inline(always)]
pub const fn typed<T>(value: T) -> T {
    value
}

/// `.?`
#[inline(always)]
#[track_caller]
pub fn unwrap<T>(optional: Option<T>) -> T {
    match optional {
        Some(content) => content,
        None => crate::library::trap("`.?` was used on null"),
    }
}

#[inline]
pub fn repeat<T: Clone, const N: usize>(element: T) -> [T; N] {
    core::array::from_fn(|_| element.clone())
}

/// `.len` of a value whose type only rustc knows: `Measure::of(&x).measured().len` is the length of a sequence, and the
/// field `len` of anything else. Method lookup takes the first `measured` that applies.
#[derive(Debug)]
pub struct Measure<'v, T: ?Sized>(Fields<'v, T>);

#[derive(Debug)]
pub struct Fields<'v, T: ?Sized>(&'v T);

#[derive(Debug)]
pub struct Length {
    pub len: usize,
}

pub trait Sequence {
    fn length(&self) -> usize;
}

impl<'v, T: ?Sized> Measure<'v, T> {
    #[inline(always)]
    pub fn of(value: &'v T) -> Self {
        Measure(Fields(value))
    }
}

impl<T: Sequence + ?Sized> Measure<'_, T> {
    #[inline(always)]
    pub fn measured(&self) -> Length {
        Length { len: self.0.0.length() }
    }
}

impl<'v, T: ?Sized> Deref for Measure<'v, T> {
    type Target = Fields<'v, T>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'v, T: ?Sized> Fields<'v, T> {
    #[inline(always)]
    pub fn measured(&self) -> &'v T {
        self.0
    }
}

macro_rules! sequences {
    ($length:expr; $([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> Sequence for $ty {
            #[inline(always)]
            fn length(&self) -> usize {
                $length(self)
            }
        }
    )*};
}

sequences!(|items: &Self| items.len(); [T] [T], [T, const N: usize] [T; N], [] str, [] crate::Str);
#[cfg(feature = "alloc")]
sequences!(|items: &Self| items.len(); [T] alloc::vec::Vec<T>, [T] alloc::collections::VecDeque<T>, [] alloc::string::String, [T] crate::List<T>);
sequences!(|pointer: &Self| T::length(pointer); [T: Sequence + ?Sized] &T, [T: Sequence + ?Sized] &mut T);
#[cfg(feature = "alloc")]
sequences!(|pointer: &Self| T::length(pointer); [T: Sequence + ?Sized] alloc::boxed::Box<T>, [T: Sequence + ?Sized] alloc::rc::Rc<T>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
sequences!(|pointer: &Self| T::length(pointer); [T: Sequence + ?Sized] alloc::sync::Arc<T>);
#[cfg(feature = "alloc")]
sequences!(|pointer: &Self| T::length(pointer); [T: Sequence + alloc::borrow::ToOwned + ?Sized] alloc::borrow::Cow<'_, T>);
