// The loop that the original Koru compiler emits for `evens`, as its authors published it, with two handlers.
// Filter-map-sum is the same loop with the handler's body in place.

fn evens(comptime H: type, n: usize) i64 {
    var acc: struct { sum: i64 } = .{ .sum = 0 };
    for (1..(n + 1)) |i| {
        if (@rem(i, 2) == 0) {
            const t = H.item(@as(i64, @intCast(i)));
            acc.sum = acc.sum + t;
        }
    }
    return acc.sum;
}

export fn tripled(n: usize) i64 {
    return evens(struct {
        fn item(v: i64) i64 {
            return v * 3;
        }
    }, n);
}

export fn mixed(n: usize) i64 {
    return evens(struct {
        fn item(v: i64) i64 {
            return v ^ (v >> 3);
        }
    }, n);
}
