//! The buffered standard output of a whole program.
//!
//! Each thread prints straight into a buffer of its own, which holds some finished templates and then, perhaps, the
//! start of one more. Only the finished ones are ever written, so a fault inside a hole prints no half line.

use core::cell::RefCell;
use core::mem::ManuallyDrop;
use std::io::{self, IsTerminal, Write};

use koru_format::{Buffer, Piece};

/// What a pipe holds on Linux.
const BATCH_BYTES: usize = 64 << 10;

struct Pending {
    buffer: Buffer,
    /// The length of the finished templates.
    finished: usize,
    /// They are written once they are longer than this. It stays 0 for a terminal.
    batch: usize,
}

std::thread_local! {
    // Without a destructor, reaching it is one address computation. Whatever starts a thread flushes at its end.
    static PENDING: ManuallyDrop<RefCell<Pending>> =
        const { ManuallyDrop::new(RefCell::new(Pending { buffer: Buffer::for_bytes(), finished: 0, batch: 0 })) };
}

#[inline]
fn with_pending<T>(action: impl FnOnce(&mut Pending) -> T) -> T {
    PENDING.with(|pending| action(&mut pending.borrow_mut()))
}

/// Prints one template of a whole program, by calls that keep the generated code small.
#[derive(Debug)]
pub struct Stdout(InlineStdout);

impl Stdout {
    #[inline(never)]
    pub fn begin() -> Stdout {
        Stdout(InlineStdout::begin())
    }

    #[inline(never)]
    pub fn put(&mut self, piece: impl Piece) {
        self.0.put(piece);
    }

    #[inline(never)]
    #[track_caller]
    pub fn finish(&mut self) {
        self.0.finish();
    }
}

/// [`Stdout`] for a loop: a literal becomes a few moves.
#[derive(Debug)]
pub struct InlineStdout(());

impl InlineStdout {
    #[inline]
    pub fn begin() -> InlineStdout {
        with_pending(|pending| pending.buffer.truncate(pending.finished));
        InlineStdout(())
    }

    #[inline]
    pub fn put(&mut self, piece: impl Piece) {
        with_pending(|pending| piece.write(&mut pending.buffer));
    }

    #[inline]
    #[track_caller]
    pub fn finish(&mut self) {
        let full = with_pending(|pending| {
            pending.finished = pending.buffer.as_bytes().len();
            pending.finished > pending.batch
        });
        if full {
            flush();
        }
    }
}

/// Writes what this thread has printed, and what Rust's own stream holds back. A failure traps.
#[track_caller]
pub fn flush() {
    check_write(drain().and_then(|()| io::stdout().flush()), "output");
}

/// Writes what this thread has printed, before code runs that may print in another way or on another thread.
#[inline]
#[track_caller]
pub fn hand_over() {
    if with_pending(|pending| pending.finished > 0) {
        flush();
    }
}

/// Writes what this thread has printed; what cannot be written is dropped. With nothing to write it takes no lock,
/// since the host may hold that while it waits for this thread.
pub fn drain() -> io::Result<()> {
    PENDING.with(|pending| {
        let Ok(mut pending) = pending.try_borrow_mut() else { return Ok(()) };
        let finished = core::mem::take(&mut pending.finished);
        if finished == 0 {
            return Ok(());
        }
        if pending.batch == 0 && !is_terminal() {
            pending.batch = BATCH_BYTES;
        }
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&pending.buffer.as_bytes()[..finished]).and_then(|()| stdout.flush());
        pending.buffer.consume(finished, 4 * BATCH_BYTES);
        written
    })
}

/// Like [`drain`], for a signal handler: it neither locks nor allocates.
#[cfg(unix)]
pub fn drain_while_aborting() {
    use std::os::fd::FromRawFd;

    PENDING.with(|pending| {
        if let Ok(pending) = pending.try_borrow() {
            // SAFETY: Rust keeps descriptor 1 open for the life of the process, and this file is never closed.
            let mut stdout = ManuallyDrop::new(unsafe { std::fs::File::from_raw_fd(1) });
            _ = stdout.write_all(&pending.buffer.as_bytes()[..pending.finished]);
        }
    });
}

fn is_terminal() -> bool {
    static ANSWER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| io::stdout().is_terminal());
    *ANSWER
}

#[track_caller]
pub fn check_write(result: io::Result<()>, stream: &str) {
    if let Err(error) = result {
        crate::library::trap(&std::format!("cannot write to standard {stream}: {error}"));
    }
}
