import std/io

const { xs: [1, 2, 3], n: xs.len }
tor f { a: [n]i64 } -> i64
f -> a[2]
f(a: xs): r |> std/io:print.ln("{{ r:d }}")
