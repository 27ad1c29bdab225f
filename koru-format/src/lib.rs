//! How the holes of a Koru template print. The compiler and generated code share this crate, so a value reads the same
//! whether it was folded or not.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod float;
mod integer;

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

pub use float::{Fixed, Float};
pub use integer::{Binary, Integer, LowerHex, UpperHex};

/// What a template has printed so far.
#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    /// It goes to a stream as it is, so it need not be UTF-8.
    raw: bool,
}

/// A value, and the way to print it.
pub trait Piece {
    fn write(self, out: &mut Buffer);
}

impl Buffer {
    /// A buffer that always holds UTF-8.
    pub const fn for_text() -> Buffer {
        Buffer { bytes: Vec::new(), raw: false }
    }

    /// A buffer that takes any [`Byte`] as it is.
    pub const fn for_bytes() -> Buffer {
        Buffer { bytes: Vec::new(), raw: true }
    }

    #[inline]
    pub fn is_text(&self) -> bool {
        !self.raw
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn to_text(&self) -> Cow<'_, str> {
        str::from_utf8(&self.bytes).map_or_else(|_| String::from_utf8_lossy(&self.bytes), Cow::Borrowed)
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
    }

    /// Drops the first `length` bytes, and the room beyond `capacity` that one long text left behind.
    pub fn consume(&mut self, length: usize, capacity: usize) {
        self.bytes.drain(..length);
        self.bytes.shrink_to(capacity);
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.write(self);
        Ok(())
    }
}

impl Piece for &str {
    #[inline]
    fn write(self, out: &mut Buffer) {
        out.bytes.extend_from_slice(self.as_bytes());
    }
}

impl Piece for bool {
    #[inline]
    fn write(self, out: &mut Buffer) {
        if self { "true" } else { "false" }.write(out);
    }
}

/// The spec `c`.
#[derive(Clone, Copy, Debug)]
pub struct Byte(pub u8);

impl Piece for Byte {
    #[inline]
    fn write(self, out: &mut Buffer) {
        if self.0.is_ascii() || out.raw { out.bytes.push(self.0) } else { "\u{fffd}".write(out) }
    }
}

/// A Rust value, through `Display`.
#[derive(Debug)]
pub struct Displayed<'a, T: ?Sized>(pub &'a T);

impl<T: fmt::Display + ?Sized> Piece for Displayed<'_, T> {
    fn write(self, out: &mut Buffer) {
        format_args!("{}", self.0).write(out);
    }
}

/// A Rust value, through `Debug`.
#[derive(Debug)]
pub struct Debugged<'a, T: ?Sized>(pub &'a T);

impl<T: fmt::Debug + ?Sized> Piece for Debugged<'_, T> {
    fn write(self, out: &mut Buffer) {
        format_args!("{:?}", self.0).write(out);
    }
}

impl Piece for fmt::Arguments<'_> {
    fn write(self, out: &mut Buffer) {
        out.write_fmt(self).expect("a formatting trait returned an error, though its buffer did not");
    }
}

/// Repeats `fill` once for each byte that `piece` is shorter than `width`.
#[derive(Debug)]
pub struct Padded<P> {
    pub piece: P,
    pub fill: char,
    pub align: fmt::Alignment,
    pub width: usize,
}

impl<P: Piece> Piece for Padded<P> {
    #[inline]
    fn write(self, out: &mut Buffer) {
        let start = out.bytes.len();
        self.piece.write(out);
        let missing = self.width.saturating_sub(out.bytes.len() - start);
        let before = match self.align {
            fmt::Alignment::Left => 0,
            fmt::Alignment::Center => missing / 2,
            fmt::Alignment::Right => missing,
        };
        let end = out.bytes.len();
        insert_fill(&mut out.bytes, end, self.fill, missing - before);
        insert_fill(&mut out.bytes, start, self.fill, before);
    }
}

#[inline]
fn insert_fill(bytes: &mut Vec<u8>, at: usize, fill: char, count: usize) {
    if count == 0 {
        return;
    }
    let (end, length) = (bytes.len(), count * fill.len_utf8());
    bytes.resize(end + length, 0);
    bytes.copy_within(at..end, at + length);
    for slot in bytes[at..at + length].chunks_exact_mut(fill.len_utf8()) {
        fill.encode_utf8(slot);
    }
}
