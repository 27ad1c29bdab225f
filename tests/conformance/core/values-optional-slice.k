import std/io

tor f { xs: ?[]const i64, k: i64 } -> i64
f -> (xs orelse [k, 2])[0]
f(k: 4): a |> std/io:print.ln("{{ a:d }}")
