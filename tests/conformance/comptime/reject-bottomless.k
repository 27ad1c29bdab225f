[comptime] tor sink { n: i64 } -> i64
sink = sink(n: n + 1): d -> d + 1

sink(n: 0)
