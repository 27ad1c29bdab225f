//! What the kernels read.

use koru_benches::noise;

/// Every slice has `n` elements, and is random unless it says otherwise.
pub struct Data {
    pub n: usize,
    /// Between -1,000,000 and 1,000,000.
    pub ints: &'static [i32],
    /// Between 0 and 1,000.
    pub weights: &'static [i32],
    /// Below 2^40 in magnitude.
    pub longs: &'static [i64],
    pub samples: &'static [i16],
    /// The numbers from -1 upwards, twice.
    pub ramp: &'static [i32],
    pub ramp_copy: &'static [i32],
    /// Between 0 and 1.
    pub reals: &'static [f64],
    /// Lower-case words, with a line break about every 60 bytes.
    pub text: &'static str,
    /// Only the last element of `ints` has this value.
    pub last_int: i32,
}

impl Data {
    pub fn new(n: usize) -> Data {
        fn column<T>(seed: u64, n: usize, value: impl Fn(u64) -> T) -> &'static mut [T] {
            noise(seed << 32).take(n).map(value).collect::<Vec<T>>().leak()
        }
        let (ints, last_int) = (column(1, n, |word| (word % 2_000_000) as i32 - 1_000_000), 1_000_000);
        ints[n - 1] = last_int;
        let letter = |word: u64| match word % 60 {
            0 => '\n',
            1..=9 => ' ',
            _ => char::from(b'a' + (word / 60 % 26) as u8),
        };
        Data {
            n,
            ints,
            weights: column(2, n, |word| (word % 1000) as i32),
            longs: column(3, n, |word| word as i64 >> 24),
            samples: column(4, n, |word| word as i16),
            ramp: (-1..).take(n).collect::<Vec<_>>().leak(),
            ramp_copy: (-1..).take(n).collect::<Vec<_>>().leak(),
            reals: column(5, n, |word| (word >> 11) as f64 / (1u64 << 53) as f64),
            text: noise(6 << 32).take(n).map(letter).collect::<String>().leak(),
            last_int,
        }
    }
}
