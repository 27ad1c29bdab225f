tor rows { n: i64 } -> [][]const i64
rows -> [[n, n + 1], [n]]
rows(n: 1)
