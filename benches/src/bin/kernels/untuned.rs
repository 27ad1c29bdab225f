//! The kernels that were written after all tuning. One that leads to a change in the optimizer moves to another set.

#![allow(clippy::needless_range_loop, reason = "the hand loops index on purpose")]

use crate::{Kernel, Shape, kernel};

pub const KERNELS: &[Kernel] = &[
    kernel!(Fold, "count equal pairs", matches(weights, ramp)),
    kernel!(Fold, "count zero crossings", crossings(samples)),
    kernel!(Fold, "credits and debits", balance(ints)),
    kernel!(Fold, "spread of i64", spread(longs)),
    kernel!(Fold, "checksum weighted by position", weighted(text)),
    kernel!(Fold, "length once escaped", escaped(text)),
    kernel!(Fold, "count leap years", leap_years(n)),
    kernel!(Fold, "lattice points in a circle, nested", lattice(n)),
    kernel!(Fold, "a producer of steps, guarded", climbs(weights)),
    kernel!(Fold, "pipeline: zip, where, sum", shortfall(weights, ints)),
    kernel!(Fold, "count f64 in a range", within(reals)),
    kernel!(Fold, "count two classes of bytes", classes(text)),
    kernel!(Fold, "clipped mix of two signals", mixed(samples, weights)),
    kernel!(Scan, "find one of three codes, backwards", codes(weights)),
    kernel!(Scan, "first repeated neighbour", repeat(ramp)),
    kernel!(Scan, "position of the least i64", argmin(longs)),
    kernel!(Scan, "pipeline: all, of f64", bounded(reals)),
    kernel!(Scan, "pipeline: take-while and count", prefix(ramp)),
    Kernel { name: "restart the timers that ran out", shape: Shape::Sweep, measure: timers::measure },
    Kernel { name: "blend a column towards another", shape: Shape::Sweep, measure: blend::measure },
    kernel!(Serial, "count lines by searching for each", split_lines(text)),
    kernel!(Serial, "smoothed average", smoothed(reals)),
];

mod matches {
    koru::koru! {
        pub tor flow { a: []i32, b: []i32 } -> usize
        flow = capture { count: 0[usize] }
        ! as c |> for(0..a.len)
            ! each i when a[i] == b[i] |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(a: &[i32], b: &[i32]) -> usize {
        let (b, mut count) = (&b[..a.len()], 0);
        for i in 0..a.len() {
            if a[i] == b[i] {
                count += 1;
            }
        }
        count
    }

    pub fn chain(a: &[i32], b: &[i32]) -> usize {
        a.iter().zip(b).filter(|(a, b)| a == b).count()
    }
}

mod crossings {
    koru::koru! {
        pub tor flow { xs: []i16 } -> usize
        flow = capture { count: 0[usize] }
        ! as c |> for(1..xs.len)
            ! each i when (xs[i - 1] ^ xs[i]) < 0 |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(xs: &[i16]) -> usize {
        let mut count = 0;
        for i in 1..xs.len() {
            if (xs[i - 1] ^ xs[i]) < 0 {
                count += 1;
            }
        }
        count
    }

    pub fn chain(xs: &[i16]) -> usize {
        xs.windows(2).filter(|pair| (pair[0] ^ pair[1]) < 0).count()
    }
}

mod balance {
    koru::koru! {
        pub tor flow { xs: []i32 } -> i64
        flow = capture { credit: 0[i64], debit: 0[i64] }
        ! as c |> for(xs)
            ! each x when x >= 0 |> captured { credit: c.credit + x }
            ! each x |> captured { debit: c.debit - x }
        | captured c -> c.credit * 2 - c.debit
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let (mut credit, mut debit) = (0, 0);
        for &x in xs {
            if x >= 0 {
                credit += i64::from(x);
            } else {
                debit -= i64::from(x);
            }
        }
        credit * 2 - debit
    }

    pub fn chain(xs: &[i32]) -> i64 {
        let book = |(credit, debit), x: i64| if x >= 0 { (credit + x, debit) } else { (credit, debit - x) };
        let (credit, debit): (i64, i64) = xs.iter().copied().map(i64::from).fold((0, 0), book);
        credit * 2 - debit
    }
}

mod spread {
    koru::koru! {
        pub tor flow { xs: []i64 } -> i64
        flow = capture { low: 0[i64], high: 0[i64] }
        ! as c |> for(xs)
            ! each x |> captured { low: @min(c.low, x), high: @max(c.high, x) }
        | captured c -> c.high - c.low
    }

    pub fn hand(xs: &[i64]) -> i64 {
        let (mut low, mut high) = (0, 0);
        for &x in xs {
            low = x.min(low);
            high = x.max(high);
        }
        high - low
    }

    pub fn chain(xs: &[i64]) -> i64 {
        let (low, high) = xs.iter().fold((0, 0), |(low, high), &x| (x.min(low), x.max(high)));
        high - low
    }
}

mod weighted {
    koru::koru! {
        pub tor flow { text: string } -> u32
        flow = capture { sum: 0[u32] }
        ! as c |> for(0..text.len)
            ! each i |> captured { sum: c.sum +% (i as u32 + 1) *% text[i] }
        | captured c -> c.sum
    }

    pub fn hand(text: &str) -> u32 {
        let (bytes, mut sum) = (text.as_bytes(), 0u32);
        for i in 0..bytes.len() {
            sum = sum.wrapping_add((i as u32 + 1).wrapping_mul(bytes[i].into()));
        }
        sum
    }

    pub fn chain(text: &str) -> u32 {
        text.bytes().enumerate().map(|(i, byte)| (i as u32 + 1).wrapping_mul(byte.into())).fold(0, u32::wrapping_add)
    }
}

mod escaped {
    koru::koru! {
        tor width { byte: u8 } -> usize
        width = cond(byte)
        | c b when b == '\n' -> 2
        | c b when b == ' ' -> 3
        | c _ -> 1

        pub tor flow { text: string } -> usize
        flow = capture { length: 0[usize] }
        ! as c |> for(text)
            ! each byte |> width(byte): w |> captured { length: c.length + w }
        | captured c -> c.length
    }

    pub fn hand(text: &str) -> usize {
        let mut length = 0;
        for byte in text.bytes() {
            length += match byte {
                b'\n' => 2,
                b' ' => 3,
                _ => 1,
            };
        }
        length
    }

    pub fn chain(text: &str) -> usize {
        text.bytes()
            .map(|byte| {
                if byte == b'\n' {
                    2
                } else if byte == b' ' {
                    3
                } else {
                    1
                }
            })
            .sum()
    }
}

mod leap_years {
    koru::koru! {
        pub tor flow { n: usize } -> usize
        flow = capture { count: 0[usize] }
        ! as c |> for(0..n)
            ! each year when year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(n: usize) -> usize {
        let (mut year, mut count) = (0, 0);
        while year < n {
            if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) {
                count += 1;
            }
            year += 1;
        }
        count
    }

    pub fn chain(n: usize) -> usize {
        (0..n).filter(|year| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)).count()
    }
}

mod lattice {
    koru::koru! {
        pub tor flow { n: usize } -> u32
        flow = capture { inside: 0[u32] }
        ! as c |> for(0..n / 128 + 1)
            ! each y |> for(0..@min(n, 128))
                ! each x when (x as i32 * x as i32 +% y as i32 *% y as i32) < 9000 |> captured { inside: c.inside + 1 }
        | captured c -> c.inside
    }

    pub fn hand(n: usize) -> u32 {
        let mut inside = 0;
        for y in 0..n as i32 / 128 + 1 {
            for x in 0..n.min(128) as i32 {
                if (x * x).wrapping_add(y.wrapping_mul(y)) < 9000 {
                    inside += 1;
                }
            }
        }
        inside
    }

    pub fn chain(n: usize) -> u32 {
        let row = |y: i32| (0..n.min(128) as i32).filter(|x| (x * x).wrapping_add(y.wrapping_mul(y)) < 9000).count();
        (0..n as i32 / 128 + 1).map(row).sum::<usize>() as u32
    }
}

mod climbs {
    koru::koru! {
        tor steps { xs: []i32 }
        ! step i32
        steps = for(1..xs.len)
        ! each i |> step(xs[i] - xs[i - 1])

        pub tor flow { xs: []i32 } -> i64
        flow = capture { climbed: 0[i64] }
        ! as c |> steps(xs)
            ! step d when d > 0 |> captured { climbed: c.climbed + d }
        | captured c -> c.climbed
    }

    pub fn hand(xs: &[i32]) -> i64 {
        let mut climbed = 0;
        for i in 1..xs.len() {
            if xs[i] > xs[i - 1] {
                climbed += i64::from(xs[i] - xs[i - 1]);
            }
        }
        climbed
    }

    pub fn chain(xs: &[i32]) -> i64 {
        xs.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0).map(i64::from).sum()
    }
}

mod shortfall {
    koru::koru! {
        import std/seq

        pub tor flow { a: []i32, b: []i32 } -> i64
        flow = std/seq:of(a) |> std/seq:zip(with: b) |> std/seq:where(p => p.right < p.left)
        |> std/seq:select(p => @as(i64, p.left - p.right)) |> std/seq:sum()
    }

    pub fn hand(a: &[i32], b: &[i32]) -> i64 {
        let mut sum = 0;
        for i in 0..a.len().min(b.len()) {
            if b[i] < a[i] {
                sum += i64::from(a[i] - b[i]);
            }
        }
        sum
    }

    pub fn chain(a: &[i32], b: &[i32]) -> i64 {
        a.iter().zip(b).filter(|(a, b)| b < a).map(|(a, b)| i64::from(a - b)).sum()
    }
}

mod within {
    koru::koru! {
        pub tor flow { xs: []f64 } -> u32
        flow = capture { count: 0[u32] }
        ! as c |> for(xs)
            ! each x when x >= 0.25 and x < 0.75 |> captured { count: c.count + 1 }
        | captured c -> c.count
    }

    pub fn hand(xs: &[f64]) -> u32 {
        let mut count = 0;
        for x in xs {
            if (0.25..0.75).contains(x) {
                count += 1;
            }
        }
        count
    }

    pub fn chain(xs: &[f64]) -> u32 {
        xs.iter().filter(|x| (0.25..0.75).contains(*x)).count() as u32
    }
}

mod repeat {
    koru::koru! {
        pub tor flow { xs: []i32 } -> ?usize
        flow = for(1..xs.len)
        ! each i when xs[i] == xs[i - 1] -> i
        | done -> null
    }

    pub fn hand(xs: &[i32]) -> Option<usize> {
        let mut i = 1;
        while i < xs.len() {
            if xs[i] == xs[i - 1] {
                return Some(i);
            }
            i += 1;
        }
        None
    }

    pub fn chain(xs: &[i32]) -> Option<usize> {
        xs.windows(2).position(|pair| pair[0] == pair[1]).map(|at| at + 1)
    }
}

mod argmin {
    koru::koru! {
        pub tor flow { xs: []i64 } -> usize
        flow = capture { low: 9223372036854775807[i64], at: 0[usize] }
        ! as c |> for(0..xs.len)
            ! each i when xs[i] < c.low |> captured { low: xs[i], at: i }
        | captured c -> c.at
    }

    pub fn hand(xs: &[i64]) -> usize {
        let (mut low, mut at) = (i64::MAX, 0);
        for i in 0..xs.len() {
            if xs[i] < low {
                (low, at) = (xs[i], i);
            }
        }
        at
    }

    pub fn chain(xs: &[i64]) -> usize {
        xs.iter().copied().enumerate().min_by_key(|&(_, x)| x).map_or(0, |(at, _)| at)
    }
}

mod bounded {
    koru::koru! {
        import std/seq

        pub tor flow { xs: []f64 } -> bool
        flow = std/seq:of(xs) |> std/seq:all(x => x * x <= 1.0)
    }

    pub fn hand(xs: &[f64]) -> bool {
        for &x in xs {
            if x * x <= 1.0 {
                continue;
            }
            return false;
        }
        true
    }

    pub fn chain(xs: &[f64]) -> bool {
        xs.iter().all(|x| x * x <= 1.0)
    }
}

mod prefix {
    koru::koru! {
        import std/seq

        pub tor flow { xs: []i32 } -> usize
        flow = std/seq:of(xs) |> std/seq:take-while(x => x < 50_000_000) |> std/seq:count()
    }

    pub fn hand(xs: &[i32]) -> usize {
        let mut count = 0;
        while count < xs.len() && xs[count] < 50_000_000 {
            count += 1;
        }
        count
    }

    pub fn chain(xs: &[i32]) -> usize {
        xs.iter().take_while(|&&x| x < 50_000_000).count()
    }
}

mod split_lines {
    koru::koru! {
        tor end { text: string, at: usize } -> usize
        end = for(at..text.len)
        ! each i when text[i] == '\n' -> i
        | done -> text.len

        tor from { text: string, at: usize, lines: usize } -> usize
        from = if(at >= text.len)
        | then -> lines
        | else |> end(text, at): last -> from(text, at: last + 1, lines: lines + 1)

        pub tor flow { text: string } -> usize
        flow = from(text, at: 0, lines: 0): lines -> lines
    }

    pub fn hand(text: &str) -> usize {
        let (bytes, mut at, mut lines) = (text.as_bytes(), 0, 0);
        while at < bytes.len() {
            while at < bytes.len() && bytes[at] != b'\n' {
                at += 1;
            }
            (at, lines) = (at + 1, lines + 1);
        }
        lines
    }

    pub fn chain(text: &str) -> usize {
        text.split_terminator('\n').count()
    }
}

mod smoothed {
    koru::koru! {
        pub tor flow { xs: []f64 } -> f64
        flow = capture { level: 0.0[f64] }
        ! as c |> for(xs)
            ! each x |> captured { level: c.level * 0.9 + x * 0.1 }
        | captured c -> c.level
    }

    pub fn hand(xs: &[f64]) -> f64 {
        let mut level = 0.0;
        for &x in xs {
            level = level * 0.9 + x * 0.1;
        }
        level
    }

    pub fn chain(xs: &[f64]) -> f64 {
        xs.iter().fold(0.0, |level, x| level * 0.9 + x * 0.1)
    }
}

mod timers {
    koru::koru! {
        import std/store
        state World
        std/store:new(timers, capacity: 10_000_000) { countdown: i32, period: i32 }

        tor add { countdown: i32, period: i32 }
        add = std/store:insert(timers) { countdown, period }

        tor tick {}
        tick = std/store:query(timers)
        ! query t |> if(t.countdown <= 0)
            | then |> std/store:stored { t.countdown: t.period & 3 }
            | else |> std/store:stored { t.countdown: t.countdown - 1 }

        tor first {} -> i32
        first = std/store:query(timers)
        ! first row -> row.countdown
        | none -> 0
    }

    type Columns = crate::sweeps::Columns<i32>;

    pub fn measure(data: &crate::Data) -> koru_benches::Measured {
        let rows = data.ints.iter().copied().zip(data.weights.iter().copied());
        crate::sweeps::race((World::new(), add), rows, |world| (tick(world), first(world)).1, [hand, chain])
    }

    fn hand((countdowns, periods): &mut Columns) -> i32 {
        let (countdowns, periods) = (&mut countdowns[..periods.len()], &periods[..]);
        for i in 0..countdowns.len() {
            countdowns[i] = if countdowns[i] <= 0 { periods[i] & 3 } else { countdowns[i] - 1 };
        }
        countdowns[0]
    }

    fn chain((countdowns, periods): &mut Columns) -> i32 {
        let timers = countdowns.iter_mut().zip(periods);
        timers.for_each(|(left, period)| *left = if *left <= 0 { *period & 3 } else { *left - 1 });
        countdowns[0]
    }
}

mod blend {
    koru::koru! {
        import std/store
        state World
        std/store:new(lamps, capacity: 10_000_000) { level: i32, target: i32 }

        tor add { level: i32, target: i32 }
        add = std/store:insert(lamps) { level, target }

        tor tick {}
        tick = std/store:query(lamps)
        ! query lamp |> std/store:stored { lamp.level: (lamp.level * 205 + lamp.target * 51) >> 8 }

        tor first {} -> i32
        first = std/store:query(lamps)
        ! first row -> row.level
        | none -> 0
    }

    type Columns = crate::sweeps::Columns<i32>;

    pub fn measure(data: &crate::Data) -> koru_benches::Measured {
        let rows = data.ints.iter().copied().zip(data.weights.iter().copied());
        crate::sweeps::race((World::new(), add), rows, |world| (tick(world), first(world)).1, [hand, chain])
    }

    fn hand((levels, targets): &mut Columns) -> i32 {
        let (levels, targets) = (&mut levels[..targets.len()], &targets[..]);
        for i in 0..levels.len() {
            levels[i] = (levels[i] * 205 + targets[i] * 51) >> 8;
        }
        levels[0]
    }

    fn chain((levels, targets): &mut Columns) -> i32 {
        levels.iter_mut().zip(targets).for_each(|(level, target)| *level = (*level * 205 + *target * 51) >> 8);
        levels[0]
    }
}

mod classes {
    koru::koru! {
        pub tor flow { text: string } -> usize
        flow = capture { letters: 0[usize], others: 0[usize] }
        ! as c |> for(text)
            ! each byte when byte >= 'n' and byte <= 'z' |> captured { letters: c.letters + 1 }
            ! each byte when byte < 'a' |> captured { others: c.others + 1 }
        | captured c -> c.letters * 3 + c.others
    }

    pub fn hand(text: &str) -> usize {
        let (mut letters, mut others) = (0, 0);
        for byte in text.bytes() {
            match byte {
                b'n'..=b'z' => letters += 1,
                ..b'a' => others += 1,
                _ => {}
            }
        }
        letters * 3 + others
    }

    pub fn chain(text: &str) -> usize {
        text.bytes().filter(|byte| (b'n'..=b'z').contains(byte)).count() * 3
            + text.bytes().filter(|&byte| byte < b'a').count()
    }
}

mod mixed {
    koru::koru! {
        pub tor flow { a: []i16, b: []i32 } -> i64
        flow = capture { sum: 0[i64] }
        ! as c |> for(0..a.len)
            ! each i |> captured { sum: c.sum + @min(@max(a[i] + b[i] * 16, -30_000), 30_000) }
        | captured c -> c.sum
    }

    pub fn hand(a: &[i16], b: &[i32]) -> i64 {
        let (b, mut sum) = (&b[..a.len()], 0);
        for i in 0..a.len() {
            sum += i64::from((i32::from(a[i]) + b[i] * 16).clamp(-30_000, 30_000));
        }
        sum
    }

    pub fn chain(a: &[i16], b: &[i32]) -> i64 {
        a.iter().zip(b).map(|(&a, b)| i64::from((i32::from(a) + b * 16).clamp(-30_000, 30_000))).sum()
    }
}

mod codes {
    koru::koru! {
        pub tor flow { xs: []i32 } -> ?usize
        flow = for(0..xs.len)
        ! reverse-each i when xs[i] == 1004 or xs[i] == 1500 or xs[i] == 2003 -> i
        | done -> null
    }

    pub fn hand(xs: &[i32]) -> Option<usize> {
        let mut i = xs.len();
        while i > 0 {
            i -= 1;
            if matches!(xs[i], 1004 | 1500 | 2003) {
                return Some(i);
            }
        }
        None
    }

    pub fn chain(xs: &[i32]) -> Option<usize> {
        xs.iter().rposition(|x| matches!(x, 1004 | 1500 | 2003))
    }
}
