//! `std/string`.

use alloc::string;
use alloc::sync::Arc;
use core::fmt;

use super::{Content, Handle};
use crate::Str;
use crate::print::{Buffer, Piece};

/// `*String`. Its text is copied only when it changes while a [`Str`] or a snapshot still shows it.
pub type String = Handle<string::String>;

impl String {
    pub fn copy_of(text: &str) -> String {
        Handle::holding(text.into())
    }

    pub fn from_int(value: i64) -> String {
        let mut digits = Buffer::for_text();
        value.write(&mut digits);
        String::copy_of(&digits.to_text())
    }

    pub fn snapshot(&self) -> String {
        Handle::sharing(&self.share())
    }

    pub fn substring(&self, start: usize, end: usize) -> Result<String, Str> {
        self.read(|text| {
            let in_bounds = start <= end && end <= text.len();
            let why = if in_bounds { "range splits a character" } else { "range out of bounds" };
            text.get(start..end).map(String::copy_of).ok_or(Str::from_static(why))
        })
    }

    /// The text as it is now.
    #[inline]
    pub fn text(&self) -> Str {
        Str::sharing(self.share())
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.read(string::String::len)
    }

    pub fn parse_int(&self) -> Result<i64, Str> {
        self.read(|text| parse_int(text)).ok_or(Str::from_static("not an integer"))
    }

    pub fn contains(&self, needle: &str) -> bool {
        self.read(|text| text.contains(needle))
    }

    pub fn find(&self, needle: &str) -> Option<usize> {
        self.read(|text| text.find(needle))
    }

    #[inline]
    pub fn append(&self, more: &str) {
        self.change(|text| text.push_str(more));
    }

    #[inline]
    pub fn append_byte(&self, byte: u8) -> Result<(), Str> {
        if !byte.is_ascii() {
            return Err(Str::from_static("not an ASCII character"));
        }
        self.change(|text| text.push(byte.into()));
        Ok(())
    }

    pub fn pop(&self) {
        self.change(string::String::pop);
    }

    /// Keeps the memory, unless another still shows the text.
    pub fn clear(&self) {
        let is_shown = matches!(&*self.0.borrow(), Content::Shared(text) if Arc::strong_count(text) > 1);
        if is_shown { self.free() } else { self.change(string::String::clear) }
    }
}

/// An optional sign and decimal digits, with `_` allowed between digits.
fn parse_int(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
        digits.split('_').all(is_digits).then(|| text.replace('_', "").parse().ok())?
    })
}

impl fmt::Display for String {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.read(|text| text.fmt(f))
    }
}
