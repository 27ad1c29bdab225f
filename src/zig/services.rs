//! What all generated Zig may ask of Rust: memory from the global allocator, and shared text.

use alloc::alloc::{Layout, alloc, alloc_zeroed, dealloc, handle_alloc_error, realloc};
use core::mem::{ManuallyDrop, MaybeUninit};

use super::Cx;
use super::faults::{Cause, report};
use crate::Str;

/// As in `koru.zig`.
#[repr(C)]
pub struct Runtime {
    allocate: unsafe extern "C" fn(usize, usize, bool) -> *mut u8,
    reallocate: unsafe extern "C" fn(*mut u8, usize, usize, usize) -> *mut u8,
    free: unsafe extern "C" fn(*mut u8, usize, usize),
    concat: unsafe extern "C" fn(&mut MaybeUninit<Str>, *const u8, usize, *const u8, usize),
    retain_text: extern "C" fn(&Str),
    release_text: unsafe extern "C" fn(&Str),
    report: unsafe extern "C" fn(&Cx, Cause, *const u8, usize, usize, usize),
}

pub static RUNTIME: Runtime = Runtime { allocate, reallocate, free, concat, retain_text, release_text, report };

fn layout(size: usize, alignment: usize) -> Layout {
    Layout::from_size_align(size, alignment).expect("capacity overflow")
}

fn granted(memory: *mut u8, layout: Layout) -> *mut u8 {
    if memory.is_null() { handle_alloc_error(layout) } else { memory }
}

/// `size` is not 0.
pub unsafe extern "C" fn allocate(size: usize, alignment: usize, zeroed: bool) -> *mut u8 {
    let layout = layout(size, alignment);
    // SAFETY: the caller's promise.
    granted(unsafe { if zeroed { alloc_zeroed(layout) } else { alloc(layout) } }, layout)
}

/// `memory` was allocated with this `size` and `alignment`, and `new_size` is larger.
unsafe extern "C" fn reallocate(memory: *mut u8, size: usize, alignment: usize, new_size: usize) -> *mut u8 {
    let wanted = layout(new_size, alignment);
    // SAFETY: the caller's promise, and `wanted` shows that the new size is valid.
    granted(unsafe { realloc(memory, layout(size, alignment), new_size) }, wanted)
}

/// `memory` was allocated with this `size` and `alignment`.
pub unsafe extern "C" fn free(memory: *mut u8, size: usize, alignment: usize) {
    // SAFETY: the caller's promise.
    unsafe { dealloc(memory, layout(size, alignment)) }
}

/// Both parts are UTF-8.
unsafe extern "C" fn concat(out: &mut MaybeUninit<Str>, left: *const u8, first: usize, right: *const u8, rest: usize) {
    // SAFETY: the caller's promise.
    let text = |start, length| unsafe { str::from_utf8_unchecked(core::slice::from_raw_parts(start, length)) };
    out.write(Str::concat(text(left, first), text(right, rest)));
}

extern "C" fn retain_text(text: &Str) {
    _ = ManuallyDrop::new(text.clone());
}

/// Zig owns `text`, and does not use it again.
unsafe extern "C" fn release_text(text: &Str) {
    // SAFETY: the caller's promise.
    drop(unsafe { core::ptr::read(text) });
}
