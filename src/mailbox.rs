//! Carries the pulses of an async tor to arms that await in its caller, and their replies back.
//!
//! The caller polls the tor's future itself. A fire posts its pulse and suspends without a wake-up, since the caller
//! looks into the mailbox as soon as the poll returns.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::ops::ControlFlow::{self, Break, Continue};
use core::pin::Pin;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::task::{Context, Poll};

use crate::control::{Resumed, unreachable};

/// One value on its way from one writer to one reader.
struct Slot<T> {
    /// While it is false the writer owns `value`. While it is true `value` is initialized, and the reader owns it.
    full: AtomicBool,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: `full` hands `value` from one side to the other, so no two threads touch it at once.
unsafe impl<T: Send> Sync for Slot<T> {}

impl<T> Slot<T> {
    const fn new() -> Self {
        Slot { full: AtomicBool::new(false), value: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// # Safety
    /// No other call of `put` on this slot may run at the same time.
    #[inline(always)]
    unsafe fn put(&self, value: T) {
        if self.full.load(Acquire) {
            unreachable();
        }
        // SAFETY: the slot is empty, so the reader leaves it alone, and this is the only writer.
        unsafe { self.value.get().write(MaybeUninit::new(value)) };
        self.full.store(true, Release);
    }

    /// # Safety
    /// No other call of `take` on this slot may run at the same time.
    #[inline(always)]
    unsafe fn take(&self) -> Option<T> {
        if !self.full.load(Acquire) {
            return None;
        }
        // SAFETY: the slot is full, so the writer leaves it alone, and this is the only reader.
        let value = unsafe { self.value.get().read().assume_init() };
        self.full.store(false, Release);
        Some(value)
    }
}

impl<T> Drop for Slot<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: nothing else borrows the slot.
        drop(unsafe { self.take() });
    }
}

pub struct Mailbox<P, R> {
    pulse: Slot<P>,
    reply: Slot<R>,
}

/// The end that the tor fires into. There is one for each mailbox.
pub struct Post<'m, P, R>(&'m Mailbox<P, R>);

/// The end that the caller answers from. There is one for each mailbox.
pub struct Desk<'m, P, R>(&'m Mailbox<P, R>);

impl<P, R> Default for Mailbox<P, R> {
    #[inline(always)]
    fn default() -> Self {
        Mailbox { pulse: Slot::new(), reply: Slot::new() }
    }
}

impl<P, R> Mailbox<P, R> {
    #[inline(always)]
    pub fn ends(&mut self) -> (Post<'_, P, R>, Desk<'_, P, R>) {
        (Post(self), Desk(self))
    }
}

impl<P, R> Post<'_, P, R> {
    /// Posts a pulse or, without one, looks for the reply.
    #[inline(always)]
    pub fn exchange(&mut self, pulse: Option<P>) -> Poll<Resumed<R>> {
        match pulse {
            Some(pulse) => {
                // SAFETY: only the one `Post` writes pulses, and it is borrowed mutably.
                unsafe { self.0.pulse.put(pulse) };
                Poll::Pending
            }
            // SAFETY: only the one `Post` reads replies.
            None => unsafe { self.0.reply.take() }.map_or(Poll::Pending, |reply| Poll::Ready(Continue(reply))),
        }
    }
}

impl<P, R> Desk<'_, P, R> {
    /// Runs `tor` to its next pulse, or to its end.
    #[inline(always)]
    pub fn next<'n, F>(&'n mut self, tor: Pin<&'n mut F>) -> Next<'n, F, P> {
        Next { tor, pulse: &self.0.pulse }
    }

    #[inline(always)]
    pub fn answer(&mut self, reply: R) {
        // SAFETY: only the one `Desk` writes replies.
        unsafe { self.0.reply.put(reply) };
    }
}

/// It keeps the `Desk` borrowed mutably.
pub struct Next<'n, F, P> {
    tor: Pin<&'n mut F>,
    pulse: &'n Slot<P>,
}

impl<F: Future, P> Future for Next<'_, F, P> {
    type Output = ControlFlow<F::Output, P>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        match self.tor.as_mut().poll(context) {
            Poll::Ready(end) => Poll::Ready(Break(end)),
            // SAFETY: only the one `Desk` reads pulses.
            Poll::Pending => unsafe { self.pulse.take() }.map_or(Poll::Pending, |pulse| Poll::Ready(Continue(pulse))),
        }
    }
}

/// Gives way once to whoever polls.
#[derive(Default)]
pub struct Suspend(bool);

impl Future for Suspend {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if core::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// The pulse of a closure that answers at once, and so is never polled without one.
#[inline(always)]
pub fn fired<P>(pulse: Option<P>) -> P {
    pulse.unwrap_or_else(|| unreachable())
}
