//! Lines, and standard input.
//!
//! Standard input is read through Rust's own buffer, and never further than a call needs. So these calls and the
//! host's reads share one position, even where an arm reads while `read-lines` is running.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::io::{self, BufRead, Read};
use std::string::String;

use super::files::describe;
use crate::Str;
use crate::print::flush;

/// Where lines come from.
pub trait Input {
    /// Adds one line to `line`, with its end.
    fn append_line(&mut self, line: &mut String) -> io::Result<usize>;
}

impl<R: Read> Input for io::BufReader<R> {
    #[inline]
    fn append_line(&mut self, line: &mut String) -> io::Result<usize> {
        self.read_line(line)
    }
}

/// Lends each line out of one buffer.
#[derive(Debug)]
pub struct Lines<I> {
    input: I,
    line: String,
    count: usize,
}

impl<I: Input> Lines<I> {
    pub(super) fn new(input: I) -> Lines<I> {
        Lines { input, line: String::new(), count: 0 }
    }

    /// The next line, without its `\n` and one `\r` before that.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<&str>, Str> {
        self.line.clear();
        if self.input.append_line(&mut self.line).map_err(describe)? == 0 {
            return Ok(None);
        }
        self.count += 1;
        Ok(Some(self.line.strip_suffix('\n').map_or(&self.line, |line| line.strip_suffix('\r').unwrap_or(line))))
    }

    /// How many lines it has given.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Lines<Stdin> {
    pub fn of_stdin() -> Lines<Stdin> {
        Lines::new(Stdin)
    }
}

/// Standard input. Output is flushed before each read that can wait, and not for lines that have already arrived.
#[derive(Debug)]
pub struct Stdin;

/// The bytes that Rust's buffer still held after our last read.
static ARRIVED: AtomicUsize = AtomicUsize::new(0);

impl Input for Stdin {
    fn append_line(&mut self, line: &mut String) -> io::Result<usize> {
        Prompting(io::stdin().lock()).read_line(line)
    }
}

struct Prompting(io::StdinLock<'static>);

impl Read for Prompting {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(into)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Prompting {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if ARRIVED.load(Relaxed) == 0 {
            flush();
        }
        self.0.fill_buf().inspect(|bytes| ARRIVED.store(bytes.len(), Relaxed))
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        ARRIVED.store(ARRIVED.load(Relaxed).saturating_sub(length), Relaxed);
        self.0.consume(length);
    }
}

pub fn read_line() -> Result<Option<Str>, Str> {
    Lines::of_stdin().next_line().map(|line| line.map(Str::from))
}

pub fn read_all() -> Result<Str, Str> {
    flush();
    ARRIVED.store(0, Relaxed);
    io::read_to_string(io::stdin()).map(Str::from).map_err(describe)
}
