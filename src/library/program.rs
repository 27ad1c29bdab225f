//! The start and the end of a whole program.

use std::boxed::Box;
use std::io::{self, Write};
use std::string::String;
use std::{panic, process, thread};

use crate::print::{drain, flush};

/// Koru programs recurse where Rust ones loop. Only the pages that are used take memory.
const STACK_BYTES: usize = if usize::BITS >= 64 { 512 << 20 } else { 64 << 20 };

/// Runs `main` on a large stack, and sees that all that it prints is written, before the message of a panic too.
/// `places` has the Koru file and line of each line of `generated.rs` that has one.
pub fn run_program(places: &'static [(u32, &str)], main: fn()) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        drop(drain());
        let line = panic.location().filter(|at| at.file() == "generated.rs").map(panic::Location::line);
        let place = places.iter().find(|(known, _)| Some(*known) == line);
        let payload = panic.payload();
        match place.zip(
            payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str)),
        ) {
            Some(((_, place), message)) => drop(writeln!(io::stderr(), "panicked at {place}:\n{message}")),
            None => report(panic),
        }
    }));
    #[cfg(unix)]
    keep_output_on_abort();
    // An error means that the pool exists already, which serves too.
    #[cfg(feature = "parallel")]
    drop(rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global());
    let run = move || {
        main();
        flush();
    };
    match thread::Builder::new().name("main".into()).stack_size(STACK_BYTES).spawn(run) {
        // The hook has reported the panic. This is the status that Rust gives to one.
        Ok(thread) => thread.join().unwrap_or_else(|_| process::exit(101)),
        // Some systems have no threads, or limit the address space.
        Err(_) => run(),
    }
}

/// A stack overflow and a failed allocation abort without a panic.
#[cfg(unix)]
fn keep_output_on_abort() {
    use core::ffi::c_int;

    const SIGABRT: c_int = 6;
    unsafe extern "C" {
        /// `None` is `SIG_DFL`.
        fn signal(number: c_int, handler: Option<extern "C" fn(c_int)>) -> usize;
    }
    extern "C" fn on_abort(_: c_int) {
        crate::print::drain_while_aborting();
        // SAFETY: a handler may call `signal`, and the default action needs nothing of ours.
        unsafe { signal(SIGABRT, None) };
        process::abort();
    }
    // SAFETY: the handler calls only `write`, `signal` and `abort`, which are async-signal-safe.
    unsafe { signal(SIGABRT, Some(on_abort)) };
}
