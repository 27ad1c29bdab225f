//! `std/set`, `std/map` and `std/string-map`.

use std::boxed::Box;
use std::collections::{HashMap, HashSet};

use super::Handle;

pub type Set_i64 = Handle<HashSet<i64>>;
pub type Map_i64_i64 = Handle<HashMap<i64, i64>>;
pub type Map_string_i64 = Handle<HashMap<Box<str>, i64>>;

impl Set_i64 {
    #[inline]
    pub fn add(&self, member: i64) {
        self.change(|set| set.insert(member));
    }

    #[inline]
    pub fn contains(&self, member: i64) -> bool {
        self.read(|set| set.contains(&member))
    }

    #[inline]
    pub fn count(&self) -> i64 {
        self.read(HashSet::len) as i64
    }
}

impl<K> Handle<HashMap<K, i64>> {
    #[inline]
    pub fn count(&self) -> i64 {
        self.read(HashMap::len) as i64
    }
}

impl Map_i64_i64 {
    #[inline]
    pub fn set(&self, key: i64, value: i64) {
        self.change(|map| map.insert(key, value));
    }

    #[inline]
    pub fn get(&self, key: i64) -> Option<i64> {
        self.read(|map| map.get(&key).copied())
    }
}

impl Map_string_i64 {
    /// Copies the key only if it is new.
    #[inline]
    pub fn set(&self, key: &str, value: i64) {
        self.change(|map| match map.get_mut(key) {
            Some(slot) => *slot = value,
            None => _ = map.insert(key.into(), value),
        });
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<i64> {
        self.read(|map| map.get(key).copied())
    }
}
