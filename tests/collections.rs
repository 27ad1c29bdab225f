//! The runtime's table, sort and list against those of the standard library.

use std::collections::HashMap;

use koru::__private::Table;
use koru::__private::sorting::{Ranked, sort_copies, sort_values};
use koru::{List, Str};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Keys that are spread out, bunched, or spread over every magnitude.
fn keys() -> impl Strategy<Value = Vec<i64>> {
    let of = |key: BoxedStrategy<i64>| vec(key, 0..3000);
    prop_oneof![
        of(any::<i64>().boxed()),
        of((-3..4i64).boxed()),
        of((any::<i64>(), 0..64).prop_map(|(key, shift)| key >> shift).boxed())
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sorts_are_stable(keys in keys()) {
        let mut expected: Vec<_> = keys.iter().copied().zip(0..).collect();
        let (mut copies, mut values): (_, Vec<_>) = (expected.clone(), expected.iter().copied().map(Box::new).collect());
        expected.sort_by_key(|entry: &(i64, usize)| entry.0);
        sort_copies(&mut copies, |entry| entry.0.rank());
        sort_values(&mut values, |entry| entry.0.rank());
        prop_assert_eq!(&copies, &expected);
        prop_assert!(values.into_iter().map(|entry| *entry).eq(expected));
    }

    #[test]
    fn floats_rank_in_total_order(a: u64, b: u64) {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        prop_assert_eq!(x.rank().cmp(&y.rank()), x.total_cmp(&y));
        let (x, y) = (f32::from_bits(a as u32), f32::from_bits(b as u32));
        prop_assert_eq!(x.rank().cmp(&y.rank()), x.total_cmp(&y));
    }

    #[test]
    fn tables_number_keys_by_first_occurrence(keys in keys()) {
        let (mut numbers, mut texts, mut expected) = (Table::new(), Table::<Str>::new(), HashMap::new());
        for key in keys {
            prop_assert_eq!(numbers.find(&key), expected.get(&key).copied());
            let next = expected.len();
            let number = *expected.entry(key).or_insert(next);
            prop_assert_eq!(numbers.intern(key), number);
            prop_assert_eq!(texts.intern_with(key.to_string().as_str(), |text| text.into()), number);
        }
        prop_assert_eq!((numbers.len(), texts.len()), (expected.len(), expected.len()));
    }
}

#[test]
fn a_slice_of_a_list_outlives_it() {
    let rest = List::from(vec![String::from("a"), String::from("b")]).slice(1..);
    assert_eq!(rest.clone(), [String::from("b")]);
    assert!(rest.slice(1..).is_empty());
}
