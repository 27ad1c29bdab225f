//! The race of kernels over a store. Their rivals keep a `Vec` for each column, as a Rust programmer who minds speed would.

use koru_benches::{Measured, Row, black_box};

pub type Columns<T> = (Vec<T>, Vec<T>);

/// Fills `world` with `rows` by `add`, and times the three ways to sweep them, each on its own copy.
pub fn race<K, T: Copy + PartialEq + std::fmt::Debug>(
    (mut world, add): (K, fn(&mut K, T, T)),
    rows: impl Iterator<Item = (T, T)>,
    koru: fn(&mut K) -> T,
    rivals: [fn(&mut Columns<T>) -> T; 2],
) -> Measured {
    let mut first: Columns<T> = rows.inspect(|&(left, right)| add(&mut world, left, right)).unzip();
    let (mut second, (koru, [hand, chain])) = (first.clone(), black_box((koru, rivals)));
    let row = Row::new("").with("Koru", || koru(&mut world));
    row.with("hand", || hand(&mut first)).with("chain", || chain(&mut second)).measure()
}
