//! The array of one column.

use alloc::alloc::{Layout, dealloc};
use alloc::boxed::Box;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// A `Box` of an array that starts on a cache line, so that no vector load is split. Zeros take no memory until they
/// are written, which an allocation with that alignment would not allow.
pub struct Column<A> {
    array: NonNull<A>,
    /// The allocation that `array` lies in. It is not empty.
    memory: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its array, as a `Box` does.
unsafe impl<A: Send> Send for Column<A> {}
// SAFETY: likewise.
unsafe impl<A: Sync> Sync for Column<A> {}
impl<A: core::panic::UnwindSafe> core::panic::UnwindSafe for Column<A> {}

impl<T: Copy, const N: usize> Column<[T; N]> {
    /// Large columns of different `lane`s start at different places in a page. Otherwise a sweep would find the
    /// elements of one row in one cache set, and its loads would wait for stores to other columns.
    pub fn new(element: T, lane: usize) -> Self {
        const { assert!(size_of::<[T; N]>() > 0) };
        let (boundary, shift) = match size_of::<[T; N]>() {
            ..PAGE => (align_of::<T>(), 0),
            bytes if bytes < 16 * PAGE => (CACHE_LINE, 0),
            _ => (PAGE, lane * 13 * CACHE_LINE % PAGE),
        };
        let spare = (boundary - 1) / size_of::<T>();
        let elements = alloc::vec![element; N + spare].into_boxed_slice();
        let (layout, first) = (Layout::for_value(&*elements), NonNull::from(Box::leak(elements)).cast::<T>());
        let skipped = shift.wrapping_sub(first.addr().get()) % boundary / size_of::<T>();
        // SAFETY: `skipped` is at most `spare`, so `N` elements follow.
        Column { array: unsafe { first.add(skipped) }.cast(), memory: first.cast(), layout }
    }
}

impl<A> Deref for Column<A> {
    type Target = A;

    #[inline(always)]
    fn deref(&self) -> &A {
        // SAFETY: the array is initialized, and lives as long as `self`.
        unsafe { self.array.as_ref() }
    }
}

impl<A> DerefMut for Column<A> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut A {
        // SAFETY: likewise, and nothing else points into it.
        unsafe { self.array.as_mut() }
    }
}

impl<A> Drop for Column<A> {
    fn drop(&mut self) {
        // SAFETY: a `Box` allocated it with this layout, and its elements are `Copy`.
        unsafe { dealloc(self.memory.as_ptr(), self.layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::{Column, PAGE};

    #[test]
    fn large_columns_start_on_different_cache_lines() {
        let starts = [0, 1, 2].map(|lane| Column::<[f32; 20_000]>::new(0.0, lane).as_ptr().addr() % PAGE);
        assert_eq!(starts, [0, 13 * 64, 26 * 64]);
    }

    #[test]
    fn every_element_is_there_whatever_its_size() {
        let mut odd = Column::<[[u8; 3]; 30_000]>::new([1, 2, 3], 5);
        odd[29_999] = [4; 3];
        assert!(odd[..29_999].iter().all(|element| *element == [1, 2, 3]) && odd[29_999] == [4; 3]);
        assert_eq!(*Column::<[u128; 1]>::new(7, 9), [7]);
    }
}
