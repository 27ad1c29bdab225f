//! Faults wait here while Zig returns, and then become the panics that the Rust back end would have raised.

use alloc::boxed::Box;
use core::hint::black_box;
use core::ops::Range;

use super::Cx;

pub enum Fault {
    #[cfg(feature = "std")]
    Panic(Box<dyn core::any::Any + Send>),
    Reported(Report),
}

pub struct Report {
    cause: Cause,
    text: Box<str>,
    /// The length of what was indexed or sliced.
    length: usize,
    range: Range<usize>,
}

/// As in `koru.zig`.
#[derive(Clone, Copy)]
#[repr(u32)]
#[expect(dead_code, reason = "Zig makes them")]
pub enum Cause {
    Message,
    Trap,
    Index,
    Range,
    TextRange,
    ProcPanic,
    ProcError,
}

impl Cx {
    /// Keeps the first fault, since a later one only comes from cleaning up after it.
    #[cold]
    pub(super) fn fail(&self, fault: Fault) {
        self.fault.set(self.fault.take().or_else(|| Some(Box::new(fault))));
    }
}

/// `text` has `length` bytes, except where the cause is an index or a range of something else.
pub unsafe extern "C" fn report(cx: &Cx, cause: Cause, text: *const u8, length: usize, start: usize, end: usize) {
    let bytes = match cause {
        Cause::Index | Cause::Range => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { core::slice::from_raw_parts(text, length) },
    };
    let text = alloc::string::String::from_utf8_lossy(bytes).into();
    cx.fail(Fault::Reported(Report { cause, text, length, range: start..end }));
}

/// There is no `fault` where a proc has returned one of the two errors that generated Zig keeps for itself.
#[cold]
#[track_caller]
pub fn raise(fault: Option<Box<Fault>>) -> ! {
    match fault.map(|fault| *fault) {
        #[cfg(feature = "std")]
        Some(Fault::Panic(panic)) => std::panic::resume_unwind(panic),
        Some(Fault::Reported(report)) => report.raise(),
        None => panic!("a Zig proc returned `error.Abandoned` or `error.Fault`"),
    }
}

impl Report {
    /// Rust does a faulty index or slice once more, so that the message is its own in every version.
    #[track_caller]
    fn raise(&self) -> ! {
        let Report { cause, text, length, range } = self;
        let items = &[(); usize::MAX][..*length];
        match cause {
            Cause::Index => _ = black_box(&items[range.start]),
            Cause::Range => _ = black_box(&items[range.clone()]),
            Cause::TextRange => _ = black_box(&text[range.clone()]),
            Cause::Trap => crate::library::trap(text),
            Cause::ProcError => panic!("a Zig proc returned `error.{text}`"),
            Cause::Message | Cause::ProcPanic => {}
        }
        // Rust's arithmetic panics carry a `&'static str`, which a caller may ask for.
        macro_rules! literals {
            ($($message:literal $(| $zig:literal)?,)*) => {
                match &**text {
                    $($message $(| $zig)? => panic!($message),)*
                    other => panic!("{other}"),
                }
            };
        }
        literals! {
            "attempt to add with overflow",
            "attempt to subtract with overflow",
            "attempt to multiply with overflow",
            "attempt to negate with overflow",
            "attempt to shift left with overflow",
            "attempt to shift right with overflow",
            "attempt to divide by zero" | "division by zero",
            "attempt to calculate the remainder with a divisor of zero",

        }
    }
}
