//! The Rust half of the boundary with Zig. The other half is the `support` folder of the compiler's Zig back end.
//!
//! A call in either direction passes a [`Wire`] that holds its arguments, and gets its result back in the same one.
//! Nothing unwinds through Zig: a panic waits in the call's [`Cx`] while Zig returns, and goes on from there.
//!
//! Only generated code calls this module. Each `unsafe fn` in it asks the same: that the Zig on the other side was
//! generated from the same contract, so that every value is taken as the type that it was put as.
#![allow(clippy::missing_safety_doc, reason = "the one condition is stated above")]

mod faults;
mod objects;
mod services;
mod wire;

use alloc::boxed::Box;
use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ops::ControlFlow;

use faults::Fault;
pub use objects::{Shared, State, share};
use services::{RUNTIME, Runtime};
pub use wire::Wire;

/// A function that Zig exports. The byte is the vector unit that it may use.
pub type Entry = unsafe extern "C" fn(&Cx, u8, *mut u8) -> Status;
/// A Rust proc, a template or a question to a table.
pub type Service = unsafe extern "C" fn(&Cx, *mut u8) -> Status;
/// Runs the arm of the effect with this number.
type Fire = unsafe extern "C" fn(*mut (), &Cx, u32, *mut u8) -> Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    Done,
    /// An arm left the call whose pulse it was answering.
    Abandoned,
    Fault,
}

/// One call into Zig, which sees the first two fields.
#[repr(C)]
pub struct Cx {
    runtime: &'static Runtime,
    services: *const Service,
    fault: Cell<Option<Box<Fault>>>,
}

impl Cx {
    /// Answers one call from Zig.
    #[inline(always)]
    pub unsafe fn answer(&self, bytes: *mut u8, work: impl FnOnce(&mut Wire) -> ControlFlow<Status>) -> Status {
        let run = move || work(&mut Wire::at(bytes)).break_value().unwrap_or(Status::Done);
        // Without `std`, a panic ends the process where it meets `extern "C"`.
        #[cfg(not(feature = "std"))]
        return run();
        #[cfg(feature = "std")]
        std::panic::catch_unwind(core::panic::AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            self.fail(Fault::Panic(panic));
            Status::Fault
        })
    }
}

/// A call that is being made: `N` bytes hold its arguments, and then its result.
pub struct Request<const N: usize>(MaybeUninit<[u8; N]>);

impl<const N: usize> Request<N> {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Request(MaybeUninit::uninit())
    }

    /// The request must stay where it is while the wire is used.
    #[inline(always)]
    pub fn wire(&mut self) -> Wire {
        Wire::at(self.0.as_mut_ptr().cast())
    }
}

/// What one block knows of an entry.
#[derive(Clone, Copy)]
pub struct Callee {
    pub entry: Entry,
    pub services: &'static [Service],
    /// It has a copy for each vector unit.
    pub dispatched: bool,
}

impl Callee {
    /// Calls it with the arguments in `wire`, from which the result can then be taken. A fault panics here.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn call(self, wire: &mut Wire) {
        // SAFETY: the caller's promise.
        if unsafe { self.enter(wire) } != Status::Done {
            faults::raise(None);
        }
    }

    #[inline(always)]
    #[track_caller]
    unsafe fn enter(self, wire: &mut Wire) -> Status {
        let cx = Cx { runtime: &RUNTIME, services: self.services.as_ptr(), fault: Cell::new(None) };
        let vector_unit = if self.dispatched { crate::dispatch::vector_unit() as u8 } else { 0 };
        // SAFETY: the caller's promise.
        let status = unsafe { (self.entry)(&cx, vector_unit, wire.rewind()) };
        if let Some(fault) = cx.fault.into_inner() {
            faults::raise(Some(fault));
        }
        status
    }
}

/// Arms in Rust, for a tor in Zig. `answer` takes the payload of the effect with this number, and puts the resume.
pub struct RustArms<F, Stop> {
    answer: F,
    stop: Option<Stop>,
}

impl<F: FnMut(u32, &mut Wire) -> ControlFlow<Stop>, Stop> RustArms<F, Stop> {
    #[inline(always)]
    pub fn new(answer: F) -> Self {
        RustArms { answer, stop: None }
    }

    /// Like [`Callee::call`], with these arms and whether each optional one is `present` as the last argument.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn call(mut self, callee: Callee, wire: &mut Wire, present: &[bool]) -> ControlFlow<Stop> {
        // SAFETY: the caller's promise. Zig lets go of `self` before it returns.
        let status = unsafe {
            wire.put(&raw mut self);
            wire.put::<Fire>(Self::fire);
            present.iter().for_each(|&present| wire.put(present));
            callee.enter(wire)
        };
        match (status, self.stop) {
            (Status::Done, _) => ControlFlow::Continue(()),
            (Status::Abandoned, Some(stop)) => ControlFlow::Break(stop),
            _ => faults::raise(None),
        }
    }

    unsafe extern "C" fn fire(arms: *mut (), cx: &Cx, effect: u32, bytes: *mut u8) -> Status {
        // SAFETY: `call` lent the arms, and one of them cannot fire another.
        let RustArms { answer, stop } = unsafe { &mut *arms.cast::<Self>() };
        let keep = |left| {
            *stop = Some(left);
            Status::Abandoned
        };
        // SAFETY: Zig passes a wire.
        unsafe { cx.answer(bytes, |wire| answer(effect, wire).map_break(keep)) }
    }
}

/// Arms in Zig, for a proc in Rust.
pub struct ZigArms<'c> {
    cx: &'c Cx,
    arms: *mut (),
    fire: Fire,
    /// How the last arm ended.
    status: Status,
}

impl Wire {
    #[inline(always)]
    pub unsafe fn take_arms<'c>(&mut self, cx: &'c Cx) -> ZigArms<'c> {
        // SAFETY: the caller's promise.
        unsafe { ZigArms { cx, arms: self.take(), fire: self.take(), status: Status::Done } }
    }
}

impl ZigArms<'_> {
    /// Runs the arm of `effect` on the payload in `wire`, and says whether it has left a resume there.
    #[inline(always)]
    pub unsafe fn fire(&mut self, effect: u32, wire: &mut Wire) -> bool {
        if self.status == Status::Done {
            // SAFETY: the caller's promise.
            self.status = unsafe { (self.fire)(self.arms, self.cx, effect, wire.rewind()) };
        }
        self.status == Status::Done
    }

    /// How the proc has ended, or else why one of these arms has stopped it.
    #[inline(always)]
    pub fn ended<Stop, T>(self, ended: ControlFlow<Stop, T>) -> ControlFlow<Status, T> {
        match (self.status, ended) {
            (Status::Done, ended) => ended.map_break(|_| Status::Fault),
            (stopped, _) => ControlFlow::Break(stopped),
        }
    }
}
