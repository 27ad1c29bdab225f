//! `std/list`.

use alloc::vec::Vec;

use super::Handle;

pub type List_i64 = Handle<Vec<i64>>;

impl List_i64 {
    #[inline]
    pub fn push(&self, item: i64) {
        self.change(|list| list.push(item));
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.read(Vec::len)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        self.read(|list| list.get(index).copied())
    }

    #[inline]
    pub fn pop(&self) -> Option<i64> {
        self.change(Vec::pop)
    }
}
