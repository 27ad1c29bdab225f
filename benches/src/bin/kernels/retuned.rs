//! The kernels that were written after long loops were tuned, and that short loops were then tuned on.

#![allow(clippy::needless_range_loop, reason = "the hand loops index on purpose")]
#![allow(clippy::manual_range_contains, reason = "Koru has no `contains`")]

use crate::{Kernel, Shape, kernel};

pub const KERNELS: &[Kernel] = &[
    kernel!(Fold, "energy of i16 samples", energy(samples)),
    kernel!(Fold, "peak magnitude", peak(samples)),
    kernel!(Fold, "distance between two slices", distance(ints, weights)),
    kernel!(Fold, "count and sum in a band", band(ints)),
    kernel!(Fold, "minimum of i64", least(longs)),
    kernel!(Fold, "count set bits", set_bits(longs)),
    kernel!(Fold, "count rises between neighbours", rises(ints)),
    kernel!(Fold, "count word starts", words(text)),
    kernel!(Fold, "count f64 above a threshold", above(reals)),
    kernel!(Fold, "checksum by a tail call", checksum(text)),
    kernel!(Fold, "expression block over a Rust slice", inline_block(ints)),
    kernel!(Fold, "count vowels", vowels(text)),
    kernel!(Fold, "sum of last digits", last_digits(weights)),
    kernel!(Fold, "largest gap in a guarded pair", widest_gap(ints, weights)),
    kernel!(Scan, "pipeline: any", any_large(ramp)),
    kernel!(Scan, "is it sorted", sorted(ramp)),
    kernel!(Scan, "first difference", mismatch(ramp, ramp_copy)),
    kernel!(Scan, "all ASCII, by `keep:`", ascii(text)),
    kernel!(Scan, "abandon a producer, backwards", last_negative(ramp)),
    Kernel { name: "decay and clamp a column", shape: Shape::Sweep, measure: decay::measure },
    kernel!(Serial, "histogram", histogram(text)),
    kernel!(Serial, "longest run", longest_run(ints)),
];

mod energy {
    koru::koru! {
        pub tor flow { xs: []i16 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum + @as(i32, x) * x }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i16]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += i64::from(i32::from(x) * i32::from(x));
        }
        sum
    }

    pub fn chain(xs: &[i16]) -> i64 {
        xs.iter().map(|&x| i64::from(i32::from(x).pow(2))).sum()
    }
}

mod peak {
    koru::koru! {
        pub tor flow { xs: []i16 } -> u16
        flow = capture { peak: 0[u16] }
        ! as c |> for(xs)
            ! each x when @abs(x) > c.peak |> captured { peak: @abs(x) }
        | captured c -> c.peak
    }

    pub fn hand(xs: &[i16]) -> u16 {
        let mut peak = 0;
        for &x in xs {
            if x.unsigned_abs() > peak {
                peak = x.unsigned_abs();
            }
        }
        peak
    }

    pub fn chain(xs: &[i16]) -> u16 {
        xs.iter().map(|x| x.unsigned_abs()).max().unwrap_or(0)
    }
}

mod distance {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> u64
        flow = capture { sum: 0[u64] }
        ! as c |> for(0..@min(a.len, b.len))
            ! each i |> captured { sum: c.sum + @abs(a[i] - b[i]) }
        | captured c -> c.sum
    }

    pub fn hand(a: &[i32], b: &[i32]) -> u64 {
        let mut sum = 0;
        for i in 0..a.len().min(b.len()) {
            sum += u64::from((a[i] - b[i]).unsigned_abs());
        }
        sum
    }

    pub fn chain(a: &[i32], b: &[i32]) -> u64 {
        a.iter().zip(b).map(|(a, b)| u64::from((a - b).unsigned_abs())).sum()
    }
}

mod band {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { count: 0[i64], sum: 0[i64] }
        ! as c |> for(xs)
            ! each x when x >= -250_000 and x < 750_000 |> captured { count: c.count + 1, sum: c.sum + x }
        | captured c -> c.sum ^ c.count
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let (mut count, mut sum) = (0, 0);
        for &x in xs {
            if (-250_000..750_000).contains(&x) {
                count += 1;
                sum += i64::from(x);
            }
        }
        sum ^ count
    }

    pub fn chain(xs: &[i32]) -> i64 {
        let inside = xs.iter().filter(|x| (-250_000..750_000).contains(*x));
        let (count, sum) = inside.fold((0, 0), |(count, sum), &x| (count + 1, sum + i64::from(x)));
        sum ^ count
    }
}

mod least {
    koru::koru! {
        pub tor flow { xs: []i64 } -> i64
        flow = capture { low: 9223372036854775807[i64] }
        ! as c |> for(xs)
            ! each x |> captured { low: @min(c.low, x) }
        | captured c -> c.low
    }

    pub fn hand(xs: &[i64]) -> i64 {
        let mut low = i64::MAX;
        for &x in xs {
            low = low.min(x);
        }
        low
    }

    pub fn chain(xs: &[i64]) -> i64 {
        xs.iter().copied().min().unwrap_or(i64::MAX)
    }
}

mod set_bits {
    koru::koru! {
        pub tor flow { xs: []i64 } -> u64
        flow = capture { bits: 0[u64] }
        ! as c |> for(xs)
            ! each x |> captured { bits: c.bits + x.count_ones() as u64 }
        | captured c -> c.bits
    }

    pub fn hand(xs: &[i64]) -> u64 {
        let mut bits = 0;
        for x in xs {
            bits += u64::from(x.count_ones());
        }
        bits
    }

    pub fn chain(xs: &[i64]) -> u64 {
        xs.iter().map(|x| u64::from(x.count_ones())).sum()
    }
}

mod rises {
    koru::koru! {
        pub tor flow { xs: []i32 } -> usize
        flow = capture { rises: 0[usize] }
        ! as c |> for(1..xs.len)
            ! each i when xs[i] > xs[i - 1] |> captured { rises: c.rises + 1 }
        | captured c -> c.rises
    }

    pub fn hand(xs: &[i32]) -> usize {
        let mut rises = 0;
        for i in 1..xs.len() {
            if xs[i] > xs[i - 1] {
                rises += 1;
            }
        }
        rises
    }

    pub fn chain(xs: &[i32]) -> usize {
        xs.windows(2).filter(|pair| pair[1] > pair[0]).count()
    }
}

mod words {
    koru::koru! {
        pub tor flow { text: string } -> usize
        flow = capture { words: 0[usize] }
        ! as c |> for(1..text.len)
            ! each i when text[i - 1] <= ' ' and text[i] > ' ' |> captured { words: c.words + 1 }
        | captured c -> c.words
    }

    pub fn hand(text: &str) -> usize {
        let (bytes, mut words) = (text.as_bytes(), 0);
        for i in 1..bytes.len() {
            if bytes[i - 1] <= b' ' && bytes[i] > b' ' {
                words += 1;
            }
        }
        words
    }

    pub fn chain(text: &str) -> usize {
        text.as_bytes().windows(2).filter(|pair| pair[0] <= b' ' && pair[1] > b' ').count()
    }
}

mod above {
    koru::koru! {
        pub tor flow { xs: []f64 } -> usize
        flow = capture { count: 0[usize] }
        ! as c |> for(xs)
            ! each x when x * x > 0.3 |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(xs: &[f64]) -> usize {
        let mut count = 0;
        for &x in xs {
            if x * x > 0.3 {
                count += 1;
            }
        }
        count
    }

    pub fn chain(xs: &[f64]) -> usize {
        xs.iter().filter(|&&x| x * x > 0.3).count()
    }
}

mod checksum {
    koru::koru! {
        pub tor flow { text: string } -> u32
        flow = from(text, at: 0, sum: 0): sum -> sum

        tor from { text: string, at: usize, sum: u32 } -> u32
        from = if(at == text.len)
        | then -> sum
        | else -> from(text, at: at + 1, sum: sum +% text[at])
    }

    pub fn hand(text: &str) -> u32 {
        let mut sum = 0u32;
        for &byte in text.as_bytes() {
            sum = sum.wrapping_add(byte.into());
        }
        sum
    }

    pub fn chain(text: &str) -> u32 {
        text.bytes().map(u32::from).fold(0, u32::wrapping_add)
    }
}

mod inline_block {
    pub fn flow(xs: &[i32]) -> i64 {
        koru::koru! {
            capture { sum: 0[i64] }
            ! as c |> for(xs)
                ! each x when *x > 1000 |> captured { sum: c.sum + i64::from(*x) * i64::from(*x) }
            | captured c -> c.sum
        }
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            if x > 1000 {
                sum += i64::from(x) * i64::from(x);
            }
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().filter(|&&x| x > 1000).map(|&x| i64::from(x) * i64::from(x)).sum()
    }
}

mod sorted {
    koru::koru! {
        pub tor flow { xs: []i32 } -> bool
        flow = for(1..xs.len)
        ! each i when xs[i - 1] > xs[i] -> false
        | done -> true
    }

    pub fn hand(xs: &[i32]) -> bool {
        for i in 1..xs.len() {
            if xs[i - 1] > xs[i] {
                return false;
            }
        }
        true
    }

    pub fn chain(xs: &[i32]) -> bool {
        xs.windows(2).all(|pair| pair[0] <= pair[1])
    }
}

mod mismatch {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> usize
        flow = for(0..a.len)
        ! each i when a[i] != b[i] -> i
        | done -> a.len
    }

    pub fn hand(a: &[i32], b: &[i32]) -> usize {
        let (b, mut i) = (&b[..a.len()], 0);
        while i < a.len() && a[i] == b[i] {
            i += 1;
        }
        i
    }

    pub fn chain(a: &[i32], b: &[i32]) -> usize {
        a.iter().zip(b).take_while(|(a, b)| a == b).count()
    }
}

mod ascii {
    koru::koru! {
        pub tor flow { text: string } -> bool
        flow = capture { plain: true[bool] }
        ! as c |> for(text, keep: c.plain)
            ! each byte when byte > 126 or byte < 9 |> captured { plain: false }
        | captured c -> c.plain
    }

    pub fn hand(text: &str) -> bool {
        for &byte in text.as_bytes() {
            if !(9..=126).contains(&byte) {
                return false;
            }
        }
        true
    }

    pub fn chain(text: &str) -> bool {
        text.bytes().all(|byte| (9..=126).contains(&byte))
    }
}

mod last_negative {
    koru::koru! {
        tor newest-first { xs: []i32 }
        ! item i32
        newest-first = for(xs)
        ! reverse-each x |> item(x)

        tor search { xs: []i32 }
        | found i32
        | missing
        search = newest-first(xs)
        ! item x when x < 0 => found x
        => missing

        pub tor flow { xs: []i32 } -> ?i32
        flow = search(xs)
        | found x -> x
        | missing -> null
    }

    pub fn hand(xs: &[i32]) -> Option<i32> {
        let mut i = xs.len();
        while i > 0 {
            i -= 1;
            if xs[i] < 0 {
                return Some(xs[i]);
            }
        }
        None
    }

    pub fn chain(xs: &[i32]) -> Option<i32> {
        xs.iter().copied().rfind(|&x| x < 0)
    }
}

mod decay {
    koru::koru! {
        import std/store
        state World
        std/store:new(cells, capacity: 10_000_000) { charge: i32, supply: i32 }

        tor add { charge: i32, supply: i32 }
        add = std/store:insert(cells) { charge, supply }

        tor tick {}
        tick = std/store:query(cells)
        ! query cell |> std/store:stored { cell.charge: @min(@max(cell.charge * 7 / 8 + cell.supply, 0), 5000) }

        tor first {} -> i32
        first = std/store:query(cells)
        ! first cell -> cell.charge
        | none -> 0
    }

    type Columns = crate::sweeps::Columns<i32>;

    pub fn measure(data: &crate::Data) -> koru_benches::Measured {
        let rows = data.ints.iter().copied().zip(data.weights.iter().copied());
        crate::sweeps::race((World::new(), add), rows, |world| (tick(world), first(world)).1, [hand, chain])
    }

    fn hand((charges, supplies): &mut Columns) -> i32 {
        let (charges, supplies) = (&mut charges[..supplies.len()], &supplies[..]);
        for i in 0..charges.len() {
            charges[i] = (charges[i] * 7 / 8 + supplies[i]).clamp(0, 5000);
        }
        charges[0]
    }

    fn chain((charges, supplies): &mut Columns) -> i32 {
        charges
            .iter_mut()
            .zip(supplies)
            .for_each(|(charge, supply)| *charge = (*charge * 7 / 8 + *supply).clamp(0, 5000));
        charges[0]
    }
}

mod histogram {
    koru::koru! {
        pub tor flow { text: string } -> [32]u32
        flow = capture { bins: [0u32; 32] }
        ! as c |> for(text)
            ! each byte |> captured { bins[byte & 31]: c.bins[byte & 31] + 1 }
        | captured c -> c.bins
    }

    pub fn hand(text: &str) -> [u32; 32] {
        let mut bins = [0; 32];
        for &byte in text.as_bytes() {
            bins[usize::from(byte & 31)] += 1;
        }
        bins
    }

    pub fn chain(text: &str) -> [u32; 32] {
        let mut bins = [0; 32];
        text.bytes().for_each(|byte| bins[usize::from(byte & 31)] += 1);
        bins
    }
}

mod longest_run {
    koru::koru! {
        pub tor flow { xs: []i32 } -> u32
        flow = capture { run: 0[u32], best: 0[u32] }
        ! as c |> for(xs)
            ! each x when x > 0 |> captured { run: c.run + 1, best: @max(c.best, c.run) }
            ! each _ |> captured { run: 0 }
        | captured c -> c.best
    }

    pub fn hand(xs: &[i32]) -> u32 {
        let (mut run, mut best) = (0, 0);
        for &x in xs {
            if x > 0 {
                run += 1;
                best = best.max(run);
            } else {
                run = 0;
            }
        }
        best
    }

    pub fn chain(xs: &[i32]) -> u32 {
        let step = |(run, best): (u32, u32), &x: &i32| if x > 0 { (run + 1, best.max(run + 1)) } else { (0, best) };
        xs.iter().fold((0, 0), step).1
    }
}

mod vowels {
    koru::koru! {
        pub tor flow { text: string } -> u32
        flow = capture { count: 0[u32] }
        ! as c |> for(text)
            ! each b when b == 'a' or b == 'e' or b == 'i' or b == 'o' or b == 'u' |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(text: &str) -> u32 {
        let mut count = 0;
        for byte in text.bytes() {
            if matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u') {
                count += 1;
            }
        }
        count
    }

    pub fn chain(text: &str) -> u32 {
        text.bytes().filter(|byte| matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u')).count() as u32
    }
}

mod last_digits {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum + x % 10 }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += i64::from(x % 10);
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().map(|&x| i64::from(x % 10)).sum()
    }
}

mod widest_gap {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> i32
        flow = capture { widest: 0[i32] }
        ! as c |> for(0..a.len)
            ! each i when b[i] >= 500 |> captured { widest: @max(c.widest, a[i] - b[i]) }
        | captured c -> c.widest
    }

    pub fn hand(a: &[i32], b: &[i32]) -> i32 {
        let (b, mut widest) = (&b[..a.len()], 0);
        for i in 0..a.len() {
            if b[i] >= 500 {
                widest = widest.max(a[i] - b[i]);
            }
        }
        widest
    }

    pub fn chain(a: &[i32], b: &[i32]) -> i32 {
        a.iter().zip(b).filter(|(_, b)| **b >= 500).map(|(a, b)| a - b).fold(0, i32::max)
    }
}

mod any_large {
    koru::koru! {
        import std/seq

        pub tor flow { xs: []i32 } -> bool
        flow = std/seq:of(xs) |> std/seq:select(x => x * 3) |> std/seq:any(x => x > 100_000_000)
    }

    pub fn hand(xs: &[i32]) -> bool {
        for &x in xs {
            if x * 3 > 100_000_000 {
                return true;
            }
        }
        false
    }

    pub fn chain(xs: &[i32]) -> bool {
        xs.iter().map(|x| x * 3).any(|x| x > 100_000_000)
    }
}
