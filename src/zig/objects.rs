//! Objects of one language that the other holds without looking inside.

use alloc::rc::Rc;
use core::cell::RefCell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

use super::{Callee, Request, Wire};

/// A table or an unfinished template, which Zig holds as a handle.
pub type Shared<T> = Rc<RefCell<T>>;

pub fn share<T>(content: T) -> Shared<T> {
    Rc::new(RefCell::new(content))
}

/// How Zig counts its references to one type of handle, as in `counting.zig`.
#[repr(C)]
struct Kind {
    retain: unsafe extern "C" fn(*const ()),
    release: unsafe extern "C" fn(*const ()),
}

/// A handle `H` is one pointer, and its clones are that same pointer.
impl Wire {
    #[inline(always)]
    pub unsafe fn put_handle<H: Clone>(&mut self, handle: H) {
        unsafe extern "C" fn retain<H: Clone>(object: *const ()) {
            // SAFETY: `object` has the bytes of a live `H`.
            let handle: ManuallyDrop<H> = unsafe { transmute_copy(&object) };
            _ = ManuallyDrop::clone(&handle);
        }
        unsafe extern "C" fn release<H>(object: *const ()) {
            // SAFETY: likewise, and Zig gives it up.
            drop(unsafe { transmute_copy::<_, H>(&object) });
        }
        const { assert!(size_of::<H>() == size_of::<*const ()>()) };
        // SAFETY: the caller's promise.
        unsafe {
            self.put(handle);
            self.put::<&'static Kind>(&Kind { retain: retain::<H>, release: release::<H> });
        }
    }

    #[inline(always)]
    pub unsafe fn take_handle<H>(&mut self) -> H {
        // SAFETY: the caller's promise.
        unsafe { (self.take::<H>(), self.take::<&'static Kind>()).0 }
    }
}

/// The stores of a block, which live in Zig. `Holds` is `Send` if all that they hold is.
pub struct State<Holds> {
    stores: *mut (),
    drop: Callee,
    holds: PhantomData<Holds>,
}

// SAFETY: nothing else points to the stores, and they are reached only through `&mut self`.
unsafe impl<Holds: Send> Send for State<Holds> {}
// SAFETY: as for `Send`.
unsafe impl<Holds: Sync> Sync for State<Holds> {}

impl<Holds> State<Holds> {
    #[track_caller]
    pub unsafe fn new(make: Callee, drop: Callee) -> Self {
        let mut request = Request::<{ size_of::<usize>() }>::new();
        let wire = &mut request.wire();
        // SAFETY: the caller's promise.
        unsafe {
            make.call(wire);
            State { stores: wire.take(), drop, holds: PhantomData }
        }
    }

    #[inline(always)]
    pub unsafe fn lend(&mut self, wire: &mut Wire) {
        // SAFETY: the caller's promise.
        unsafe { wire.put(self.stores) }
    }
}

impl<Holds> Drop for State<Holds> {
    fn drop(&mut self) {
        let mut request = Request::<{ size_of::<usize>() }>::new();
        let wire = &mut request.wire();
        // SAFETY: `new` was promised that `drop` takes these stores.
        unsafe {
            self.lend(wire);
            self.drop.call(wire);
        }
    }
}
