import std/io

tor f { xs: [3]?i64 } -> i64
f -> (xs[0] orelse 5) + xs[1].?
f(xs: [null, 2, null]): r |> cond([1, null]) | c v |> std/io:print.ln("{{ r:d }} {{ v[1] orelse 3:d }}")
