//! The slices that Koru hands to Rust.

use alloc::{sync::Arc, vec::Vec};
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, RangeBounds};
use core::ptr::NonNull;

/// A Koru slice that owns its elements, such as the `items` of a group. It is immutable and derefs to `[T]`.
///
/// The elements are shared, so cloning and slicing take constant time.
///
/// ```
/// let depths = koru::List::from(vec![4, 9, 16]);
/// assert_eq!(depths.slice(1..), [9, 16]);
/// assert_eq!(depths.iter().sum::<i32>(), 29);
/// ```
pub struct List<T> {
    /// A slice that is static or lies in `owner`.
    items: NonNull<[T]>,
    /// Nothing changes or moves the elements of a `Vec` while another `Arc` shares it.
    owner: Option<Arc<Vec<T>>>,
}

// SAFETY: `items` stands for a `&[T]`, and these are the bounds of that and of `Arc<Vec<T>>` together.
unsafe impl<T: Send + Sync> Send for List<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for List<T> {}

impl<T> List<T> {
    /// A list with no elements, which allocates nothing.
    #[inline]
    pub const fn new() -> List<T> {
        List { items: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), owner: None }
    }

    /// Elements that live as long as the program.
    #[inline]
    pub const fn from_static(items: &'static [T]) -> List<T> {
        List { items: NonNull::from_ref(items), owner: None }
    }

    /// All of the elements.
    #[inline]
    pub const fn as_slice(&self) -> &[T] {
        // SAFETY: `items` came from a `&[T]`, whose elements are static or are kept as they are by `self.owner`.
        unsafe { self.items.as_ref() }
    }

    /// These elements of the list, sharing its memory.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> List<T> {
        let items = &self[(range.start_bound().cloned(), range.end_bound().cloned())];
        List { items: NonNull::from_ref(items), owner: self.owner.clone() }
    }
}

impl<T> From<Vec<T>> for List<T> {
    #[inline]
    fn from(items: Vec<T>) -> List<T> {
        if items.is_empty() {
            return List::new();
        }
        let owner = Arc::new(items);
        List { items: NonNull::from_ref(owner.as_slice()), owner: Some(owner) }
    }
}

impl<T: Clone> From<&[T]> for List<T> {
    #[inline]
    fn from(items: &[T]) -> List<T> {
        List::from(items.to_vec())
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    #[inline]
    fn from(items: [T; N]) -> List<T> {
        List::from(Vec::from(items))
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> List<T> {
        List::from(Vec::from_iter(items))
    }
}

impl<'l, T> IntoIterator for &'l List<T> {
    type Item = &'l T;
    type IntoIter = core::slice::Iter<'l, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Clone for List<T> {
    #[inline]
    fn clone(&self) -> List<T> {
        List { items: self.items, owner: self.owner.clone() }
    }
}

impl<T> Default for List<T> {
    #[inline]
    fn default() -> List<T> {
        List::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> AsRef<[T]> for List<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> Borrow<[T]> for List<T> {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}

impl<T: Hash> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

impl<T: PartialEq, Other: AsRef<[T]> + ?Sized> PartialEq<Other> for List<T> {
    fn eq(&self, other: &Other) -> bool {
        self.as_slice() == other.as_ref()
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: PartialOrd> PartialOrd for List<T> {
    fn partial_cmp(&self, other: &List<T>) -> Option<Ordering> {
        self.as_slice().partial_cmp(other)
    }
}

impl<T: Ord> Ord for List<T> {
    fn cmp(&self, other: &List<T>) -> Ordering {
        self.as_slice().cmp(other)
    }
}
