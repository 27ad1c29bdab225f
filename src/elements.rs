//! The elements of a slice, for a loop.

/// The standard iterator, so that an optimized build has the very loop that one would write.
#[cfg(not(debug_assertions))]
#[inline(always)]
pub fn elements<T>(slice: &[T]) -> core::slice::Iter<'_, T> {
    slice.iter()
}

#[cfg(debug_assertions)]
pub use unoptimized::elements;

/// The standard iterator makes calls for each element unless it is optimized. This one makes none.
#[cfg(debug_assertions)]
mod unoptimized {
    #[derive(Debug)]
    pub struct Elements<'s, T>(&'s [T]);

    #[inline(always)]
    pub fn elements<T>(slice: &[T]) -> Elements<'_, T> {
        Elements(slice)
    }

    impl<'s, T> Iterator for Elements<'s, T> {
        type Item = &'s T;

        #[inline(always)]
        fn next(&mut self) -> Option<&'s T> {
            let [first, rest @ ..] = self.0 else { return None };
            self.0 = rest;
            Some(first)
        }
    }

    impl<T> DoubleEndedIterator for Elements<'_, T> {
        #[inline(always)]
        fn next_back(&mut self) -> Option<Self::Item> {
            let [rest @ .., last] = self.0 else { return None };
            self.0 = rest;
            Some(last)
        }
    }
}
