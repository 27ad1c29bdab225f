//! The race of kernels over a store. Their rivals keep a `Vec` for each column, as a Rust programmer who minds speed would.

use koru_benches::{Measured, Row, black_box};

/// The three ways to sweep, each with its own state.
pub fn race<K, C: Clone, R: PartialEq + std::fmt::Debug>(
    (mut world, koru): (K, fn(&mut K) -> R),
    columns: C,
    rivals: [fn(&mut C) -> R; 2],
) -> Measured {
    let (koru, [hand, chain]) = black_box((koru, rivals));
    let (mut first, mut second) = (columns.clone(), columns);
    let row = Row::new("").with("Koru", || koru(&mut world));
    row.with("hand", || hand(&mut first)).with("chain", || chain(&mut second)).measure()
}
