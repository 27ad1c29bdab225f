import std/io

tor f { n: i64 } -> ?i64
f -> if (n > 0) n else null
tor g { n: i64 } -> ?u8
g -> if (n > 0) null else 7
tor h { n: i64 } -> ?string
h -> if (n > 0) "a" else if (n < 0) null else "b" ++ "c"
f(n: 0): a |> g(n: 0): b |> h(n: 0): c |> std/io:print.ln("{{ a orelse 1:d }} {{ b.?:d }} {{ c.?:s }}")
