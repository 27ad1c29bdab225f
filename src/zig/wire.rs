//! Values on their way between Rust and Zig. `wire.zig` has the table of how each is packed.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::services::{allocate, free};

/// A place in some bytes, at which the next value is put or taken.
pub struct Wire {
    start: *mut u8,
    next: *mut u8,
    /// The slices that were unpacked from it, which live as long as it does.
    unpacked: Vec<Unpacked>,
}

/// A `Vec` of some type, which may borrow.
struct Unpacked {
    items: *mut (),
    drop: unsafe fn(*mut ()),
}

impl Wire {
    #[inline(always)]
    pub(super) fn at(start: *mut u8) -> Wire {
        Wire { start, next: start, unpacked: Vec::new() }
    }

    /// Goes back to the start, where an answer replaces its question.
    #[inline(always)]
    pub fn rewind(&mut self) -> *mut u8 {
        self.next = self.start;
        self.start
    }

    /// Puts a value that Zig lays out alike, and gives it to the reader.
    #[inline(always)]
    pub unsafe fn put<T>(&mut self, value: T) {
        // SAFETY: the bytes were sized for what the contract puts in them.
        unsafe {
            self.next.cast::<T>().write_unaligned(value);
            self.next = self.next.add(size_of::<T>());
        }
    }

    #[inline(always)]
    pub unsafe fn take<T>(&mut self) -> T {
        let value = self.next.cast::<T>();
        // SAFETY: a `T` was put here, and is taken once.
        unsafe {
            self.next = self.next.add(size_of::<T>());
            value.read_unaligned()
        }
    }

    /// Lends items that Zig lays out alike.
    #[inline(always)]
    pub unsafe fn put_slice<T>(&mut self, items: &[T]) {
        // SAFETY: as for `put`.
        unsafe {
            self.put(items.as_ptr());
            self.put(items.len());
        }
    }

    /// The contract says how long the items live.
    #[inline(always)]
    pub unsafe fn take_slice<'any, T>(&mut self) -> &'any [T] {
        // SAFETY: as for `take`. Zig's empty slices may point anywhere, and Rust's may not.
        match unsafe { (self.take::<*const T>(), self.take()) } {
            (_, 0) => &[],
            (start, length) => unsafe { core::slice::from_raw_parts(start, length) },
        }
    }

    #[inline(always)]
    pub unsafe fn take_text<'any>(&mut self) -> &'any str {
        // SAFETY: Koru's own text is UTF-8, and Zig checks that of a proc.
        unsafe { str::from_utf8_unchecked(self.take_slice()) }
    }

    /// Copies `items`, each of which `put` packs in at most `largest` bytes.
    pub unsafe fn put_packed<T>(&mut self, items: &[T], largest: usize, put: impl Fn(&mut Wire, &T)) {
        let size = items.len().saturating_mul(largest).saturating_add(1);
        // SAFETY: as for `put`, and `size` is not 0.
        unsafe {
            let mut inner = Wire::at(allocate(size, 1, false));
            items.iter().for_each(|item| put(&mut inner, item));
            self.put(inner.start);
            self.put([size, items.len()]);
        }
    }

    pub unsafe fn take_packed<T>(&mut self, take: impl Fn(&mut Wire) -> T) -> Vec<T> {
        // SAFETY: as for `take`.
        let (memory, [size, length]): (*mut u8, [usize; 2]) = unsafe { (self.take(), self.take()) };
        let after = core::mem::replace(&mut self.next, memory);
        let items = (0..length).map(|_| take(self)).collect();
        self.next = after;
        // SAFETY: the writer allocated it so, and gave it away.
        unsafe { free(memory, size, 1) };
        items
    }

    /// Keeps `items` for as long as this wire, which the slice must not outlive.
    pub unsafe fn keep<'any, T>(&mut self, items: Vec<T>) -> &'any [T] {
        unsafe fn drop_items<T>(items: *mut ()) {
            // SAFETY: it is the box below.
            drop(unsafe { Box::from_raw(items.cast::<Vec<T>>()) });
        }
        let items = Box::into_raw(Box::new(items));
        self.unpacked.push(Unpacked { items: items.cast(), drop: drop_items::<T> });
        // SAFETY: the caller's promise.
        unsafe { &*items }
    }
}

impl Drop for Unpacked {
    fn drop(&mut self) {
        // SAFETY: `keep` paired the two.
        unsafe { (self.drop)(self.items) }
    }
}
