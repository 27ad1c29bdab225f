//! The harness of every benchmark topic in `src/bin`. It prints Markdown, which `docs/performance.md` takes as it is.
//!
//! ```
//! use koru_benches::{Row, Table, black_box, noise};
//!
//! let data: Vec<u64> = noise(1).take(100).map(|word| word >> 32).collect();
//! let mut table = Table::new("Sums");
//! table.measure(
//!     Row::new("100 integers")
//!         .with("Koru", || black_box(&data).iter().sum::<u64>())
//!         .with("backwards", || black_box(&data).iter().rev().sum::<u64>()),
//! );
//! table.print();
//! ```

mod measure;
mod table;

pub use measure::{Measured, Row};
pub use std::hint::black_box;
pub use table::{Grid, Table, duration, geometric_mean, ratio};

/// An endless, repeatable stream of well-mixed words (SplitMix64).
pub fn noise(seed: u64) -> impl Iterator<Item = u64> {
    (1u64..).map(move |index| {
        let word = seed.wrapping_add(index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ (word >> 31)
    })
}
