//! The workloads as plain Zig loops.

export fn hand_evens(n: usize) i64 {
    var sum: i64 = 0;
    for (1..n + 1) |i| {
        if (i % 2 == 0) sum += @intCast(i ^ (i >> 3));
    }
    return sum;
}

export fn hand_slice(data: [*]const i32, len: usize) i64 {
    var sum: i64 = 0;
    for (data[0..len]) |x| {
        if (@rem(x, 2) == 0) sum += @as(i64, x) * 3;
    }
    return sum;
}

export fn hand_scan(n: usize, wanted: u64) i64 {
    for (0..n) |i| {
        if ((i ^ (i >> 29)) *% 0x9E37_79B9_7F4A_7C15 == wanted) return @intCast(i);
    }
    return -1;
}

export fn hand_loop(limit: u64) u64 {
    var sum: u64 = 0;
    var i: u64 = 0;
    while (i < limit) : (i += 1) sum += i ^ (i >> 3);
    return sum;
}

export fn hand_hash(text: [*]const u8, len: usize) u64 {
    var hash: u64 = 0xcbf2_9ce4_8422_2325;
    for (text[0..len]) |byte| hash = (hash ^ byte) *% 0x100_0000_01b3;
    return hash;
}

export fn hand_gather(table: [*]const u32, picks: [*]const u32, len: usize) u64 {
    var sum: u64 = 0;
    for (picks[0..len]) |pick| sum += table[pick];
    return sum;
}
