import std/io

tor f { r: { len: i64, as: i64, else: i64 } } -> i64
f -> r.len + r.as + r.else
f(r: { len: 1, as: 2, else: 3 }): source |> cond(source) | c quote |> std/io:print.ln("{{ quote:d }}")
