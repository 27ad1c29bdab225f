//! The threads of `[parallel]for`.

use alloc::vec::Vec;

/// `value` of each index below `count`, in index order.
#[cfg(feature = "parallel")]
pub fn parallel_map<T: Send>(count: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

    use crate::print::hand_over;

    if count <= 1 {
        return (0..count).map(value).collect();
    }
    // Each thread buffers its own output, and all of the loop's stands between what comes before and after it.
    hand_over();
    let run = |index| {
        let value = value(index);
        hand_over();
        value
    };
    (0..count).into_par_iter().with_max_len(1).panic_fuse().map(run).collect()
}

/// `value` of each index below `count`. The bounds are those that threads need, so the feature breaks no build.
#[cfg(not(feature = "parallel"))]
pub fn parallel_map<T: Send>(count: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    (0..count).map(value).collect()
}
