import std/io

tor f { n: i64 } -> i64
f -> if (n > 5) n / 0 + [1,2][5] + (255[u8] + 1[u8]) + (n << 99) else 1
f(n: 1): r |> std/io:print.ln("{{ r:d }}")
