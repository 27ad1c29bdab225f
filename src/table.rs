//! The hash table behind `distinct`, `group-by`, `join` and the indexes of stores.
//!
//! It is not a `HashMap`, because it must exist without `std`. Keys are never removed, so linear probing needs no
//! tombstones, and a hit costs one cache line.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::hash::{Hash, Hasher};
use core::num::NonZeroU64;

/// Numbers the distinct keys that it is shown, from 0.
#[derive(Clone, Debug)]
pub struct Table<K> {
    /// Empty, or a power of two.
    slots: Vec<Option<Slot<K>>>,
    len: usize,
    /// How many slots may be taken.
    room: usize,
    seeds: [u64; 2],
}

#[derive(Clone, Debug)]
struct Slot<K> {
    key: K,
    /// The key's number, under the [`tag`] of its hash, which spares most comparisons of unequal keys.
    tagged: NonZeroU64,
}

const CACHED_BYTES: usize = 1 << 20;

/// 2^47 slots would fill more than a 64-bit machine can address.
const NUMBER_MASK: u64 = (1 << 47) - 1;

#[inline]
fn tag(hash: u64) -> NonZeroU64 {
    const TAKEN: NonZeroU64 = NonZeroU64::new(NUMBER_MASK + 1).unwrap();
    TAKEN | hash & !NUMBER_MASK
}

impl<K> Default for Table<K> {
    fn default() -> Table<K> {
        Table::new()
    }
}

impl<K> Table<K> {
    /// A table with no keys, which allocates nothing.
    #[inline]
    pub const fn new() -> Table<K> {
        Table { slots: Vec::new(), len: 0, room: 0, seeds: [0; 2] }
    }

    #[inline]
    pub const fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }
}

impl<K: Hash + Eq> Table<K> {
    /// The number of `key`, if it has one.
    #[inline]
    pub fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.probe(self.hash(key), key).ok()
    }

    /// The number of `key`. A new key takes the table's length.
    #[inline]
    pub fn intern(&mut self, key: K) -> usize {
        let hash = self.hash(&key);
        self.probe(hash, &key).unwrap_or_else(|free| self.insert(key, hash, free))
    }

    /// As [`Table::intern`], for a key that `own` copies only if it is new.
    #[inline]
    pub fn intern_with<Q: Hash + Eq + ?Sized>(&mut self, key: &Q, own: impl FnOnce(&Q) -> K) -> usize
    where
        K: Borrow<Q>,
    {
        let hash = self.hash(key);
        self.probe(hash, key).unwrap_or_else(|free| self.insert(own(key), hash, free))
    }

    /// The number of `key`, or else the free slot where it belongs.
    #[inline]
    fn probe<Q: Eq + ?Sized>(&self, hash: u64, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        let mask = self.slots.len().wrapping_sub(1);
        let mut at = hash as usize & mask;
        while let Some(Some(slot)) = self.slots.get(at) {
            let number = slot.tagged.get() ^ tag(hash).get();
            if number <= NUMBER_MASK && slot.key.borrow() == key {
                return Ok(number as usize);
            }
            at = (at + 1) & mask;
        }
        Err(at)
    }

    #[inline]
    fn hash<Q: Hash + ?Sized>(&self, key: &Q) -> u64 {
        let mut hasher = Folding { state: self.seeds[0], secret: self.seeds[1] };
        key.hash(&mut hasher);
        hasher.finish()
    }

    #[inline]
    fn insert(&mut self, key: K, hash: u64, free: usize) -> usize {
        if self.len < self.room {
            self.slots[free] = Some(Slot { key, tagged: tag(hash) | self.len as u64 });
        } else {
            self.grow();
            self.place(key, self.len as u64);
        }
        self.len += 1;
        self.len - 1
    }

    #[inline]
    fn place(&mut self, key: K, number: u64) {
        let (hash, mask) = (self.hash(&key), self.slots.len() - 1);
        let mut at = hash as usize & mask;
        while self.slots[at].is_some() {
            at = (at + 1) & mask;
        }
        self.slots[at] = Some(Slot { key, tagged: tag(hash) | number });
    }

    #[cold]
    fn grow(&mut self) {
        if self.slots.is_empty() {
            self.seeds = seeds();
        }
        let count = (self.slots.len() * 2).max(16);
        // In the cache a probe costs more than a slot does, and beyond it less.
        self.room = if count * size_of::<Slot<K>>() <= CACHED_BYTES { count / 2 } else { count / 4 * 3 };
        let wider = core::iter::repeat_with(|| None).take(count).collect();
        for Slot { key, tagged } in core::mem::replace(&mut self.slots, wider).into_iter().flatten() {
            self.place(key, tagged.get() & NUMBER_MASK);
        }
    }
}

/// Two secrets for one table, so that nobody can prepare keys that collide. Without `std` only an address varies.
fn seeds() -> [u64; 2] {
    #[cfg(feature = "std")]
    let seed = core::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0u8);
    #[cfg(not(feature = "std"))]
    let seed = core::ptr::from_ref(&core::hint::black_box(0u8)).addr() as u64;
    [fold(seed, PI[0]) ^ PI[1], fold(seed, PI[1]) ^ PI[0] | 1]
}

/// Digits of pi.
const PI: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345];

/// The two halves of a full product, one over the other.
#[inline]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Hashes by folded multiplication.
struct Folding {
    state: u64,
    secret: u64,
}

macro_rules! words {
    ($($write:ident: $word:ty),*) => {$(
        #[inline]
        fn $write(&mut self, word: $word) {
            self.state = fold(self.state ^ word as u64, self.secret);
        }
    )*};
}

impl Hasher for Folding {
    words!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    /// One product leaves runs of keys in runs of slots for some secrets. A second one spreads them.
    #[inline]
    fn finish(&self) -> u64 {
        fold(self.state, PI[0])
    }
}
