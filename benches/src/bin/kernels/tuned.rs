//! The kernels that the optimizer was tuned on.

#![allow(clippy::needless_range_loop, reason = "the hand loops index on purpose")]

use crate::{Kernel, Shape, kernel};

pub const KERNELS: &[Kernel] = &[
    kernel!(Fold, "sum of i64", long_sum(longs)),
    kernel!(Fold, "sum of i32 into i64", widening_sum(ints)),
    kernel!(Fold, "filter, map and sum a slice", even_triples(ints)),
    kernel!(Fold, "minimum and maximum", extremes(ints)),
    kernel!(Fold, "dot product", dot(ints, weights)),
    kernel!(Fold, "product under a random guard", guarded_product(ints, weights)),
    kernel!(Fold, "count lines", lines(text)),
    kernel!(Fold, "sum of hashes over a range", hash_sum(n)),
    kernel!(Fold, "multiples of 3 or 5", multiples(n)),
    kernel!(Fold, "resume across blocks", resumed(ints)),
    kernel!(Fold, "label loop", label_loop(n)),
    kernel!(Fold, "matrix rows, nested", row_sums(ints, weights)),
    kernel!(Fold, "three-way choice by a tor", tariff(weights)),
    kernel!(Fold, "every seventh square", sevenths(n)),
    kernel!(Fold, "pipeline: where, select, max", pipeline(ints)),
    kernel!(Fold, "pipeline: skip and take", page(weights, n)),
    kernel!(Fold, "costly steps under a rare guard", outliers(ints)),
    kernel!(Scan, "find a quote or a backslash", special(text)),
    kernel!(Fold, "squared distance", squared_distance(weights, ramp)),
    kernel!(Fold, "count down by a label", countdown(n)),
    kernel!(Scan, "pipeline: zip and any", differs(ramp, ramp_copy)),
    kernel!(Scan, "find a value", find(ints, last_int)),
    kernel!(Scan, "position of the maximum", argmax(ints)),
    Kernel { name: "move every row", shape: Shape::Sweep, measure: drift::measure },
    Kernel { name: "update rows under a random guard", shape: Shape::Sweep, measure: reward::measure },
    kernel!(Serial, "sum of f64", real_sum(reals)),
    kernel!(Serial, "FNV hash of a text", fnv(text)),
    kernel!(Serial, "gcd by recursion", gcds(weights)),
];

mod long_sum {
    koru::koru! {
        pub tor flow { xs: []i64 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum + x }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i64]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += x;
        }
        sum
    }

    pub fn chain(xs: &[i64]) -> i64 {
        xs.iter().sum()
    }
}

mod widening_sum {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum + x }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += i64::from(x);
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().map(|&x| i64::from(x)).sum()
    }
}

mod even_triples {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x when x % 2 == 0 |> captured { sum: c.sum + @as(i64, x) * 3 }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            if x % 2 == 0 {
                sum += i64::from(x) * 3;
            }
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().filter(|&&x| x % 2 == 0).map(|&x| i64::from(x) * 3).sum()
    }
}

mod extremes {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i32
        flow = capture { low: 2147483647[i32], high: -2147483648[i32] }
        ! as c |> for(xs)
            ! each x |> captured { low: @min(c.low, x), high: @max(c.high, x) }
        | captured c -> c.high -% c.low
    }

    pub fn hand(xs: &[i32]) -> i32 {
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for &x in xs {
            low = low.min(x);
            high = high.max(x);
        }
        high.wrapping_sub(low)
    }

    pub fn chain(xs: &[i32]) -> i32 {
        let (low, high) = xs.iter().fold((i32::MAX, i32::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        high.wrapping_sub(low)
    }
}

mod dot {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(0..a.len)
            ! each i |> captured { sum: c.sum + @as(i64, a[i]) * b[i] }
        | captured c -> c.sum
    }

    pub fn hand(a: &[i32], b: &[i32]) -> i64 {
        let (b, mut sum) = (&b[..a.len()], 0);
        for i in 0..a.len() {
            sum += i64::from(a[i]) * i64::from(b[i]);
        }
        sum
    }

    pub fn chain(a: &[i32], b: &[i32]) -> i64 {
        a.iter().zip(b).map(|(&a, &b)| i64::from(a) * i64::from(b)).sum()
    }
}

mod guarded_product {
    koru::koru! {
        pub tor flow { xs: []i32, weights: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(0..xs.len)
            ! each i when xs[i] > 0 |> captured { sum: c.sum + xs[i] * weights[i] }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i32], weights: &[i32]) -> i64 {
        let (weights, mut sum) = (&weights[..xs.len()], 0);
        for i in 0..xs.len() {
            if xs[i] > 0 {
                sum += i64::from(xs[i] * weights[i]);
            }
        }
        sum
    }

    pub fn chain(xs: &[i32], weights: &[i32]) -> i64 {
        xs.iter().zip(weights).filter(|(x, _)| **x > 0).map(|(x, weight)| i64::from(x * weight)).sum()
    }
}

mod lines {
    koru::koru! {
        pub tor flow { text: string } -> usize
        flow = capture { lines: 0[usize] }
        ! as c |> for(text)
            ! each byte when byte == '\n' |> captured { lines: c.lines + 1 }
        | captured c -> c.lines
    }

    pub fn hand(text: &str) -> usize {
        let mut lines = 0;
        for &byte in text.as_bytes() {
            if byte == b'\n' {
                lines += 1;
            }
        }
        lines
    }

    pub fn chain(text: &str) -> usize {
        text.bytes().filter(|&byte| byte == b'\n').count()
    }
}

mod hash_sum {
    koru::koru! {
        tor mix { x: u32 } -> u32
        mix -> (x ^ (x >> 15)) *% 0x85EB_CA6B

        pub tor flow { n: usize } -> u32
        flow = capture { sum: 0[u32] }
        ! as c |> for(0..n)
            ! each i |> mix(x: i as u32): once |> mix(x: once): twice |> captured { sum: c.sum +% twice }
        | captured c -> c.sum
    }

    fn hash(i: usize) -> u32 {
        let mix = |x: u32| (x ^ (x >> 15)).wrapping_mul(0x85EB_CA6B);
        mix(mix(i as u32))
    }

    pub fn hand(n: usize) -> u32 {
        let mut sum = 0u32;
        for i in 0..n {
            sum = sum.wrapping_add(hash(i));
        }
        sum
    }

    pub fn chain(n: usize) -> u32 {
        (0..n).map(hash).fold(0, u32::wrapping_add)
    }
}

mod multiples {
    koru::koru! {
        pub tor flow { n: usize } -> usize
        flow = capture { sum: 0[usize] }
        ! as c |> for(0..n)
            ! each i when i % 3 == 0 or i % 5 == 0 |> captured { sum: c.sum + i }
        | captured c -> c.sum
    }

    pub fn hand(n: usize) -> usize {
        let (mut i, mut sum) = (0, 0);
        while i < n {
            if i % 3 == 0 || i % 5 == 0 {
                sum += i;
            }
            i += 1;
        }
        sum
    }

    pub fn chain(n: usize) -> usize {
        (0..n).filter(|i| i % 3 == 0 || i % 5 == 0).sum()
    }
}

mod resumed {
    koru::koru! {
        pub tor total { xs: []i32 } -> i64
        ! price i32 -> i32
        total = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> price(x): cost |> captured { sum: c.sum + cost }
        | captured c -> c.sum
    }

    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = total(xs): sum
            ! price x -> @min(@max(x, 0), 500_000)
        -> sum
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += i64::from(x.clamp(0, 500_000));
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().map(|&x| i64::from(x.clamp(0, 500_000))).sum()
    }
}

mod label_loop {
    koru::koru! {
        tor step { i: usize, limit: usize, sum: usize }
        | more { i: usize, sum: usize }
        | done usize
        step = if(i < limit)
        | then => more { i, sum: sum + (i ^ (i >> 3)) }
        | else => done sum

        pub tor flow { n: usize } -> usize
        flow = #again step(i: 0, limit: n, sum: 0)
        | more m |> @again(i: m.i + 1, sum: m.sum)
        | done sum -> sum
    }

    pub fn hand(n: usize) -> usize {
        let (mut i, mut sum) = (0, 0);
        while i < n {
            sum += i ^ (i >> 3);
            i += 1;
        }
        sum
    }

    pub fn chain(n: usize) -> usize {
        (0..n).map(|i| i ^ (i >> 3)).sum()
    }
}

/// The largest entry of a square matrix times a vector.
mod row_sums {
    koru::koru! {
        tor largest { matrix: []i32, vector: []i32, side: usize } -> i32
        largest = capture { best: 0[i32] }
        ! as all |> for(0..side)
            ! each row |> capture { sum: 0[i32] }
                ! as c |> for(0..side)
                    ! each column |> captured { sum: c.sum +% matrix[row * side + column] *% vector[column] }
                | captured c |> captured { best: @max(all.best, c.sum) }
        | captured all -> all.best
    }

    pub fn flow(matrix: &[i32], vector: &[i32]) -> i32 {
        largest(matrix, vector, matrix.len().isqrt())
    }

    pub fn hand(matrix: &[i32], vector: &[i32]) -> i32 {
        let (side, mut best) = (matrix.len().isqrt(), 0);
        for row in 0..side {
            let (cells, vector, mut sum) = (&matrix[row * side..][..side], &vector[..side], 0i32);
            for column in 0..side {
                sum = sum.wrapping_add(cells[column].wrapping_mul(vector[column]));
            }
            best = best.max(sum);
        }
        best
    }

    pub fn chain(matrix: &[i32], vector: &[i32]) -> i32 {
        let side = matrix.len().isqrt();
        let product = |row: &[i32]| row.iter().zip(vector).map(|(a, b)| a.wrapping_mul(*b)).fold(0, i32::wrapping_add);
        matrix.chunks_exact(side).take(side).map(product).fold(0, i32::max)
    }
}

mod find {
    koru::koru! {
        pub tor flow { xs: []i32, wanted: i32 } -> ?usize
        flow = for(0..xs.len)
        ! each i when xs[i] == wanted -> i
        | done -> null
    }

    pub fn hand(xs: &[i32], wanted: i32) -> Option<usize> {
        let mut i = 0;
        while i < xs.len() {
            if xs[i] == wanted {
                return Some(i);
            }
            i += 1;
        }
        None
    }

    pub fn chain(xs: &[i32], wanted: i32) -> Option<usize> {
        xs.iter().position(|&x| x == wanted)
    }
}

mod argmax {
    koru::koru! {
        pub tor flow { xs: []i32 } -> usize
        flow = capture { best: -2147483648[i32], at: 0[usize] }
        ! as c |> for(0..xs.len)
            ! each i when xs[i] > c.best |> captured { best: xs[i], at: i }
        | captured c -> c.at
    }

    pub fn hand(xs: &[i32]) -> usize {
        let (mut best, mut at) = (i32::MIN, 0);
        for i in 0..xs.len() {
            if xs[i] > best {
                (best, at) = (xs[i], i);
            }
        }
        at
    }

    pub fn chain(xs: &[i32]) -> usize {
        xs.iter().copied().enumerate().max_by_key(|&(_, x)| x).map_or(0, |(at, _)| at)
    }
}

mod real_sum {
    koru::koru! {
        pub tor flow { xs: []f64 } -> f64
        flow = capture { sum: 0.0[f64] }
        ! as c |> for(xs)
            ! each x |> captured { sum: c.sum + x }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[f64]) -> f64 {
        let mut sum = 0.0;
        for &x in xs {
            sum += x;
        }
        sum
    }

    pub fn chain(xs: &[f64]) -> f64 {
        xs.iter().sum()
    }
}

mod fnv {
    koru::koru! {
        pub tor flow { text: string } -> u32
        flow = capture { hash: 0x811C_9DC5[u32] }
        ! as c |> for(text)
            ! each byte |> captured { hash: (c.hash ^ byte) *% 16_777_619 }
        | captured c -> c.hash
    }

    pub fn hand(text: &str) -> u32 {
        let mut hash = 0x811C_9DC5u32;
        for &byte in text.as_bytes() {
            hash = (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
        }
        hash
    }

    pub fn chain(text: &str) -> u32 {
        text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619))
    }
}

mod gcds {
    koru::koru! {
        tor gcd { a: i32, b: i32 } -> i32
        gcd = if(b == 0)
        | then -> a
        | else -> gcd(a: b, b: a % b)

        pub tor flow { xs: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x |> gcd(a: x, b: 360): divisor |> captured { sum: c.sum + divisor }
        | captured c -> c.sum
    }

    fn euclid(mut a: i32, mut b: i32) -> i32 {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            sum += i64::from(euclid(x, 360));
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().map(|&x| i64::from(euclid(x, 360))).sum()
    }
}

mod drift {
    koru::koru! {
        import std/store
        state World
        std/store:new(bodies, capacity: 10_000_000) { position: f32, velocity: f32 }

        tor add { position: f32, velocity: f32 }
        add = std/store:insert(bodies) { position, velocity }

        tor advance {}
        advance = std/store:query(bodies)
        ! query body |> std/store:stored { body.position: body.position + body.velocity * 0.5 }

        tor first {} -> f32
        first = std/store:query(bodies)
        ! first body -> body.position
        | none -> 0.0
    }

    type Columns = crate::sweeps::Columns<f32>;

    pub fn measure(data: &crate::Data) -> koru_benches::Measured {
        let rows = data.ints.iter().zip(data.reals).map(|(&at, &speed)| (at as f32, speed as f32));
        crate::sweeps::race((World::new(), add), rows, |world| (advance(world), first(world)).1, [hand, chain])
    }

    fn hand((positions, velocities): &mut Columns) -> f32 {
        let (positions, velocities) = (&mut positions[..velocities.len()], &velocities[..]);
        for i in 0..positions.len() {
            positions[i] += velocities[i] * 0.5;
        }
        positions[0]
    }

    fn chain((positions, velocities): &mut Columns) -> f32 {
        positions.iter_mut().zip(velocities).for_each(|(position, velocity)| *position += *velocity * 0.5);
        positions[0]
    }
}

mod reward {
    koru::koru! {
        import std/store
        state World
        std/store:new(players, capacity: 10_000_000) { score: i32, luck: i32 }

        tor add { score: i32, luck: i32 }
        add = std/store:insert(players) { score, luck }

        tor pay {}
        pay = std/store:query(players)
        ! query player when player.luck > 0 |> std/store:stored { player.score: player.score +% player.luck }

        tor first {} -> i32
        first = std/store:query(players)
        ! first player -> player.score
        | none -> 0
    }

    type Columns = crate::sweeps::Columns<i32>;

    pub fn measure(data: &crate::Data) -> koru_benches::Measured {
        let rows = data.weights.iter().copied().zip(data.ints.iter().copied());
        crate::sweeps::race((World::new(), add), rows, |world| (pay(world), first(world)).1, [hand, chain])
    }

    fn hand((scores, lucks): &mut Columns) -> i32 {
        let (scores, lucks) = (&mut scores[..lucks.len()], &lucks[..]);
        for i in 0..scores.len() {
            if lucks[i] > 0 {
                scores[i] = scores[i].wrapping_add(lucks[i]);
            }
        }
        scores[0]
    }

    fn chain((scores, lucks): &mut Columns) -> i32 {
        let lucky = scores.iter_mut().zip(lucks).filter(|(_, luck)| **luck > 0);
        lucky.for_each(|(score, luck)| *score = score.wrapping_add(*luck));
        scores[0]
    }
}

mod tariff {
    koru::koru! {
        tor weigh { grams: i32 }
        | letter
        | parcel i32
        | freight i32
        weigh = cond(grams)
        | c g when g < 100 => letter
        | c g when g < 600 => parcel g
        | c g => freight g - 600

        pub tor flow { xs: []i32 } -> i64
        flow = capture { cents: 0[i64] }
        ! as c |> for(xs)
            ! each grams |> weigh(grams)
                | letter |> captured { cents: c.cents + 80 }
                | parcel g |> captured { cents: c.cents + g * 2 }
                | freight g |> captured { cents: c.cents + (1500 + g * 5) }
        | captured c -> c.cents
    }

    fn price(grams: i32) -> i64 {
        i64::from(match grams {
            ..100 => 80,
            100..600 => grams * 2,
            _ => 1500 + (grams - 600) * 5,
        })
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut cents = 0;
        for &grams in xs {
            cents += price(grams);
        }
        cents
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().copied().map(price).sum()
    }
}

mod sevenths {
    koru::koru! {
        pub tor flow { n: usize } -> usize
        flow = capture { mixed: 0[usize] }
        ! as c |> for(0..n)
            ! each i when i % 7 == 3 |> captured { mixed: c.mixed ^ (i * i) }
        | captured c -> c.mixed
    }

    pub fn hand(n: usize) -> usize {
        let (mut i, mut mixed) = (0, 0);
        while i < n {
            if i % 7 == 3 {
                mixed ^= i * i;
            }
            i += 1;
        }
        mixed
    }

    pub fn chain(n: usize) -> usize {
        (3..n).step_by(7).fold(0, |mixed, i| mixed ^ (i * i))
    }
}

mod pipeline {
    koru::koru! {
        import std/seq

        pub tor flow { xs: []i32 } -> i32
        flow = std/seq:of(xs) |> std/seq:where(x => x % 3 == 0) |> std/seq:select(x => x / 3 + 1) |> std/seq:max()
        | found best -> best
        | none -> 0
    }

    pub fn hand(xs: &[i32]) -> i32 {
        let mut best = None;
        for &x in xs {
            if x % 3 == 0 && best.is_none_or(|best| x / 3 + 1 > best) {
                best = Some(x / 3 + 1);
            }
        }
        best.unwrap_or(0)
    }

    pub fn chain(xs: &[i32]) -> i32 {
        xs.iter().filter(|&&x| x % 3 == 0).map(|x| x / 3 + 1).max().unwrap_or(0)
    }
}

mod page {
    koru::koru! {
        import std/seq

        pub tor flow { xs: []i32, n: usize } -> i32
        flow = std/seq:of(xs) |> std/seq:select(x => x * 3) |> std/seq:skip(n: n / 8) |> std/seq:take(n: n / 2)
        |> std/seq:sum()
    }

    pub fn hand(xs: &[i32], n: usize) -> i32 {
        let mut sum = 0;
        for &x in &xs[n / 8..][..n / 2] {
            sum += x * 3;
        }
        sum
    }

    pub fn chain(xs: &[i32], n: usize) -> i32 {
        xs.iter().map(|x| x * 3).skip(n / 8).take(n / 2).sum()
    }
}

mod differs {
    koru::koru! {
        import std/seq

        pub tor flow { a: []i32, b: []i32 } -> bool
        flow = std/seq:of(a) |> std/seq:zip(with: b) |> std/seq:any(p => p.left != p.right)
    }

    pub fn hand(a: &[i32], b: &[i32]) -> bool {
        for i in 0..a.len().min(b.len()) {
            if a[i] != b[i] {
                return true;
            }
        }
        false
    }

    pub fn chain(a: &[i32], b: &[i32]) -> bool {
        a.iter().zip(b).any(|(a, b)| a != b)
    }
}

mod outliers {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(xs)
            ! each x when x > 980_000 |> captured { sum: c.sum + (x / 7 + x % 13) as i64 * x }
        | captured c -> c.sum
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut sum = 0;
        for &x in xs {
            if x > 980_000 {
                sum += i64::from(x / 7 + x % 13) * i64::from(x);
            }
        }
        sum
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.iter().filter(|&&x| x > 980_000).map(|&x| i64::from(x / 7 + x % 13) * i64::from(x)).sum()
    }
}

mod special {
    koru::koru! {
        pub tor flow { text: string } -> usize
        flow = for(0..text.len)
        ! each i when text[i] == '"' or text[i] == '\\' -> i
        | done -> text.len
    }

    pub fn hand(text: &str) -> usize {
        let (bytes, mut i) = (text.as_bytes(), 0);
        while i < bytes.len() && bytes[i] != b'"' && bytes[i] != b'\\' {
            i += 1;
        }
        i
    }

    pub fn chain(text: &str) -> usize {
        text.bytes().position(|byte| byte == b'"' || byte == b'\\').unwrap_or(text.len())
    }
}

mod squared_distance {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> u32
        flow = capture { sum: 0[u32] }
        ! as c |> for(0..a.len)
            ! each i |> captured { sum: c.sum +% ((a[i] - b[i]) *% (a[i] - b[i])) as u32 }
        | captured c -> c.sum
    }

    pub fn hand(a: &[i32], b: &[i32]) -> u32 {
        let (b, mut sum) = (&b[..a.len()], 0u32);
        for i in 0..a.len() {
            sum = sum.wrapping_add((a[i] - b[i]).wrapping_mul(a[i] - b[i]) as u32);
        }
        sum
    }

    pub fn chain(a: &[i32], b: &[i32]) -> u32 {
        a.iter().zip(b).map(|(a, b)| (a - b).wrapping_mul(a - b) as u32).fold(0, u32::wrapping_add)
    }
}

mod countdown {
    koru::koru! {
        tor tick { left: u32, sum: u32 }
        | more { left: u32, sum: u32 }
        | done u32
        tick = if(left > 0)
        | then => more { left, sum: sum +% (left *% left >> 7) }
        | else => done sum

        pub tor flow { n: usize } -> u32
        flow = #again tick(left: n as u32, sum: 0)
        | more m |> @again(left: m.left - 1, sum: m.sum)
        | done sum -> sum
    }

    pub fn hand(n: usize) -> u32 {
        let (mut left, mut sum) = (n as u32, 0u32);
        while left > 0 {
            sum = sum.wrapping_add((left.wrapping_mul(left)) >> 7);
            left -= 1;
        }
        sum
    }

    pub fn chain(n: usize) -> u32 {
        (1..n as u32 + 1).rev().map(|left| left.wrapping_mul(left) >> 7).fold(0, u32::wrapping_add)
    }
}
