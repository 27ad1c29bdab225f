//! The stable sort behind `order-by`, for keys that are numbers.
//!
//! Entries are dealt into buckets by the highest bits in which their keys differ, and each bucket is sorted in turn.
//! A few such passes replace most of the comparisons of a merge sort.

use alloc::vec::Vec;

/// Up to this many entries are compared instead.
const FEW: usize = 32;
/// More buckets than this would not all stay in the first-level cache.
const MOST_BITS: u32 = 10;
/// Keys that are still bunched after this many passes are compared instead, so no input is much slower than that.
const MOST_PASSES: u32 = 4;

/// A number that has a `u64` of the same order. For a float that is IEEE total order.
pub trait Ranked: Copy {
    fn rank(self) -> u64;
}

macro_rules! ranked {
    ($($($ty:ty),*: |$value:ident| $rank:expr;)*) => {$($(
        impl Ranked for $ty {
            #[inline]
            fn rank(self) -> u64 {
                let $value = self;
                $rank
            }
        }
    )*)*};
}

ranked! {
    bool, u8, u16, u32, u64, usize: |value| value as u64;
    i8, i16, i32, i64, isize: |value| value as i64 as u64 ^ 1 << 63;
    f32: |value| u64::from(value.to_bits() ^ ((value.to_bits().cast_signed() >> 31).cast_unsigned() | 1 << 31));
    f64: |value| value.to_bits() ^ ((value.to_bits().cast_signed() >> 63).cast_unsigned() | 1 << 63);
}

/// Sorts entries that can be copied.
pub fn sort_copies<T: Copy>(entries: &mut [T], rank: impl Fn(&T) -> u64 + Copy) {
    if !is_quick_to_compare(entries, rank) {
        return deal(entries, &mut entries.to_vec(), rank, MOST_PASSES, true);
    }
    entries.sort_by_key(rank);
}

/// Sorts any entries, and moves each just once.
pub fn sort_values<T>(entries: &mut Vec<T>, rank: impl Fn(&T) -> u64 + Copy) {
    if is_quick_to_compare(entries, rank) {
        return entries.sort_by_key(rank);
    }
    let mut order: Vec<(u64, usize)> = entries.iter().map(rank).zip(0..).collect();
    sort_copies(&mut order, |&(rank, _)| rank);
    let mut unsorted: Vec<Option<T>> = core::mem::take(entries).into_iter().map(Some).collect();
    entries.reserve_exact(order.len());
    entries.extend(order.into_iter().filter_map(|(_, at)| unsorted[at].take()));
}

/// The standard sort is the faster one for a short input, and for one that is a few long runs.
fn is_quick_to_compare<T>(entries: &[T], rank: impl Fn(&T) -> u64) -> bool {
    let mut turns =
        entries.windows(3).filter(|three| (rank(&three[0]) <= rank(&three[1])) != (rank(&three[1]) <= rank(&three[2])));
    entries.len() <= 4 * FEW || turns.nth(8).is_none()
}

/// Sorts `entries`. The result is left there if it `stays`, and else in `spare`, which is as long.
fn deal<T: Copy>(entries: &mut [T], spare: &mut [T], rank: impl Fn(&T) -> u64 + Copy, passes: u32, stays: bool) {
    let (least, most) =
        entries.iter().map(rank).fold((u64::MAX, 0), |(least, most), rank| (least.min(rank), most.max(rank)));
    if least >= most || passes == 0 {
        entries.sort_by_key(rank);
        if !stays {
            spare.copy_from_slice(entries);
        }
        return;
    }
    let bits = entries.len().ilog2().min(MOST_BITS);
    let shift = ((most - least).ilog2() + 1).saturating_sub(bits);
    let bucket = |entry: &T| ((rank(entry) - least) >> shift) as usize % (1 << MOST_BITS);
    let mut ends = [0; 1 << MOST_BITS];
    entries.iter().for_each(|entry| ends[bucket(entry)] += 1);
    ends[..1 << bits].iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
    for entry in &*entries {
        let next = &mut ends[bucket(entry)];
        spare[*next] = *entry;
        *next += 1;
    }
    // Small buckets are finished together, since each entry there is already close to its place.
    let (mut start, mut unfinished) = (0, 0);
    let finish = |from: usize, to: usize, entries: &mut [T], spare: &mut [T]| {
        insertion_sort(&mut spare[from..to], rank);
        if stays {
            entries[from..to].copy_from_slice(&spare[from..to]);
        }
    };
    for &end in &ends[..1 << bits] {
        if end - start > FEW {
            finish(unfinished, start, entries, spare);
            deal(&mut spare[start..end], &mut entries[start..end], rank, passes - 1, !stays);
            unfinished = end;
        }
        start = end;
    }
    finish(unfinished, start, entries, spare);
}

fn insertion_sort<T: Copy>(entries: &mut [T], rank: impl Fn(&T) -> u64) {
    for next in 1..entries.len() {
        let (entry, mut at) = (entries[next], next);
        while at > 0 && rank(&entries[at - 1]) > rank(&entry) {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = entry;
    }
}
