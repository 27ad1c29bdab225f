//! Why an evaluation has no result.

use crate::diagnostic::Diagnostic;
use crate::ir::{Fault, TorId};
use crate::source::Span;

/// Calls, pulses, loop elements and jumps in one evaluation, unless `steps:` says otherwise.
pub const STEPS: u64 = 10_000_000;
pub const DEPTH: usize = 100_000;
pub const MEMORY: usize = 256 << 20;
pub const DEFERRED: usize = 10_000;

#[derive(Clone, Debug)]
pub enum Failure {
    /// It needs this, which only the running program has.
    NotStatic(String),
    /// It would have to run this, which only the running program can.
    NeedsRunTime(String),
    /// It calls a tor of another block whose flow was not carried here.
    NotCarried(TorId, String),
    Fault(Fault),
    Trap(String),
    /// `std/comptime:error`
    Refused(String),
    Steps(u64),
    Depth,
    Memory,
    Copying,
    Deferred,
    FragmentDepth,
    FragmentText,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        match fault {
            Fault::NotStatic => Failure::NeedsRunTime("an operation on a Rust type".into()),
            _ => Failure::Fault(fault),
        }
    }
}

/// A failure, and the step that it happened at.
#[derive(Clone, Debug)]
pub struct Failed {
    pub failure: Failure,
    pub step: Span,
}

impl Failed {
    /// The error for the evaluated call at `call`, which messages name as `title`.
    pub fn diagnostic(&self, title: &str, call: Span) -> Diagnostic {
        let cannot = |why: String| format!("{title} cannot be evaluated at compile time: {why}");
        let limit = |why: String, help| ("KORU313", cannot(why), help, "evaluation stopped here");
        let (code, message, help, note) = match &self.failure {
            Failure::NotStatic(what) => (
                "KORU310",
                cannot(format!("{what} is known only at run time")),
                "use literals, constants and results of evaluated calls, or drop `[comptime]`",
                "its value is needed here",
            ),
            Failure::NeedsRunTime(what) | Failure::NotCarried(_, what) => (
                "KORU311",
                cannot(format!("{what} can run only in the built program")),
                "write that part in Koru, or move it after the evaluated call",
                "it is needed here",
            ),
            Failure::Fault(fault) => (
                "KORU312",
                cannot(fault.to_string()),
                "this would panic at run time; change the arguments, or guard the step",
                "it fails here",
            ),
            Failure::Trap(text) => (
                "KORU312",
                cannot(format!("it panics with \"{text}\"")),
                "this would panic at run time; change the arguments, or guard the step",
                "it panics here",
            ),
            Failure::Refused(text) => ("KORU120", text.clone(), "change the arguments of this call", "raised here"),
            Failure::Steps(steps) => limit(
                format!("it takes more than {steps} steps"),
                "see that it ends, or raise the limit with `[comptime(steps: N)]`",
            ),
            Failure::Depth => limit(
                format!("its calls nest more than {DEPTH} deep"),
                "see that the recursion ends, or write it as a label loop",
            ),
            Failure::Memory => limit(
                format!("it holds more than {} MiB of values", MEMORY >> 20),
                "make its arrays and strings smaller, or compute them at run time",
            ),
            Failure::Copying => limit(
                "it copies more data than its limit of steps allows".into(),
                "see that it ends, index in place of slicing, or raise the limit with `[comptime(steps: N)]`",
            ),
            Failure::Deferred => limit(
                format!("it leaves more than {DEFERRED} calls for run time"),
                "return a value and print it afterwards, or drop `[comptime]`",
            ),
            Failure::FragmentDepth => limit(
                format!("its fragments nest more than {} deep", super::FRAGMENT_DEPTH),
                "join the two halves of the work in one quote, or generate a loop",
            ),
            Failure::FragmentText => limit(
                "the text of a fragment is longer than a file may be".into(),
                "bind a repeated part to a name inside the quote",
            ),
        };
        let fault = Diagnostic::error(code, call, message, help);
        if self.step == call { fault } else { fault.note(self.step, note) }
    }
}
