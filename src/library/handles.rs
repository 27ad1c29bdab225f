//! The objects behind `*String`, `*List_i64` and the other handles. A clone of a handle is the same object.
//!
//! They are counted without atomics, so a call costs about what the collection's own method does. In return a handle
//! stays on its thread.
#![allow(non_camel_case_types, reason = "the types have their Koru names")]

use alloc::rc::Rc;
use alloc::string;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use crate::Str;
use crate::print::{Buffer, Piece};

/// `*String`. Its text is copied only when it changes while a [`Str`] still shows it.
pub type String = Handle<Arc<string::String>>;
pub type List_i64 = Handle<Vec<i64>>;
#[cfg(feature = "std")]
pub type Set_i64 = Handle<HashSet<i64>>;
#[cfg(feature = "std")]
pub type Map_i64_i64 = Handle<HashMap<i64, i64>>;
#[cfg(feature = "std")]
pub type Map_string_i64 = Handle<HashMap<alloc::boxed::Box<str>, i64>>;

#[derive(Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle<T>(Rc<RefCell<T>>);

impl<T> Clone for Handle<T> {
    #[inline]
    fn clone(&self) -> Self {
        Handle(self.0.clone())
    }
}

impl<T: Default> Handle<T> {
    fn holding(content: T) -> Self {
        Handle(Rc::new(RefCell::new(content)))
    }

    /// Gives the content's memory back now, though a spent binding may hold the handle for longer.
    pub fn free(&self) {
        self.0.take();
    }
}

impl String {
    pub fn copy_of(text: &str) -> String {
        Handle::holding(Arc::new(text.into()))
    }

    pub fn from_int(value: i64) -> String {
        let mut digits = Buffer::for_text();
        value.write(&mut digits);
        String::copy_of(&digits.to_text())
    }

    pub fn snapshot(&self) -> String {
        Handle::holding(self.0.borrow().clone())
    }

    pub fn substring(&self, start: usize, end: usize) -> Result<String, Str> {
        let text = self.0.borrow();
        let why = if start <= end && end <= text.len() { "range splits a character" } else { "range out of bounds" };
        text.get(start..end).map(String::copy_of).ok_or(Str::from_static(why))
    }

    /// The text as it is now.
    #[inline]
    pub fn text(&self) -> Str {
        Str::sharing(self.0.borrow().clone())
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn parse_int(&self) -> Result<i64, Str> {
        parse_int(&self.0.borrow()).ok_or(Str::from_static("not an integer"))
    }

    pub fn contains(&self, needle: &str) -> bool {
        self.0.borrow().contains(needle)
    }

    pub fn find(&self, needle: &str) -> Option<usize> {
        self.0.borrow().find(needle)
    }

    #[inline]
    fn change<T>(&self, change: impl FnOnce(&mut string::String) -> T) -> T {
        change(Arc::make_mut(&mut self.0.borrow_mut()))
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

    pub fn clear(&self) {
        let mut text = self.0.borrow_mut();
        match Arc::get_mut(&mut text) {
            Some(text) => text.clear(),
            None => *text = Arc::default(),
        }
    }
}

/// An optional sign and decimal digits, with `_` allowed between digits.
fn parse_int(text: &str) -> Option<i64> {
    if !text.contains('_') {
        return text.parse().ok();
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let between_digits = !digits.starts_with('_') && !digits.ends_with('_');
    text.replace('_', "").parse().ok().filter(|_| between_digits)
}

impl fmt::Display for String {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.borrow().fmt(f)
    }
}

impl List_i64 {
    #[inline]
    pub fn push(&self, item: i64) {
        self.0.borrow_mut().push(item);
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        self.0.borrow().get(index).copied()
    }

    #[inline]
    pub fn pop(&self) -> Option<i64> {
        self.0.borrow_mut().pop()
    }
}

#[cfg(feature = "std")]
impl Set_i64 {
    #[inline]
    pub fn add(&self, member: i64) {
        self.0.borrow_mut().insert(member);
    }

    #[inline]
    pub fn contains(&self, member: i64) -> bool {
        self.0.borrow().contains(&member)
    }

    #[inline]
    pub fn count(&self) -> i64 {
        self.0.borrow().len() as i64
    }
}

#[cfg(feature = "std")]
impl<K> Handle<HashMap<K, i64>> {
    #[inline]
    pub fn count(&self) -> i64 {
        self.0.borrow().len() as i64
    }
}

#[cfg(feature = "std")]
impl Map_i64_i64 {
    #[inline]
    pub fn set(&self, key: i64, value: i64) {
        self.0.borrow_mut().insert(key, value);
    }

    #[inline]
    pub fn get(&self, key: i64) -> Option<i64> {
        self.0.borrow().get(&key).copied()
    }
}

#[cfg(feature = "std")]
impl Map_string_i64 {
    /// Copies the key only if it is new.
    #[inline]
    pub fn set(&self, key: &str, value: i64) {
        let mut map = self.0.borrow_mut();
        match map.get_mut(key) {
            Some(slot) => *slot = value,
            None => _ = map.insert(key.into(), value),
        }
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<i64> {
        self.0.borrow().get(key).copied()
    }
}
