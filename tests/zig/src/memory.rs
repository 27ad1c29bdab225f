//! Counts the blocks that each thread has allocated and not freed. Generated Zig allocates through Rust.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - 1);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Runs `work` twice, since the first run may fill a cache, and checks that the second frees all that it allocates.
#[track_caller]
pub fn leaks_nothing(work: impl Fn()) {
    work();
    let before = LIVE.get();
    work();
    assert_eq!(LIVE.get() - before, 0, "blocks were leaked");
}
