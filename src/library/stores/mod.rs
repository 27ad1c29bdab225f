//! What stores and grids need beyond plain arrays.

#[cfg(feature = "alloc")]
mod column;

#[cfg(feature = "alloc")]
pub use column::Column;

/// `index` as a position below `bound`. Any other integer traps with `message`.
#[inline]
#[track_caller]
pub fn within(index: impl TryInto<usize>, bound: usize, message: &'static str) -> usize {
    match index.try_into() {
        Ok(position) if position < bound => position,
        _ => super::trap(message),
    }
}

/// Where a store has `handle`, or else the largest `usize`.
#[inline]
pub fn locate<const SLOTS: usize, const ROWS: usize>(
    handle: i64,
    positions: &[u32; SLOTS],
    handles: &[i64; ROWS],
) -> usize {
    let position = positions[handle as usize % SLOTS] as usize;
    if handles.get(position) == Some(&handle) { position } else { usize::MAX }
}

/// A secret for the hash of an index.
#[cfg(feature = "std")]
pub fn seed() -> u64 {
    core::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0_u8)
}

/// Without `std` only an address is unpredictable, and only where the system randomizes it.
#[cfg(not(feature = "std"))]
pub fn seed() -> u64 {
    let local = 0_u8;
    let address = (&raw const local).addr() as u64;
    (address ^ address.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
