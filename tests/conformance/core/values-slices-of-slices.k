import std/io

tor f { xs: []const []const i64 } -> i64
f -> xs[1][0]
tor go { k: i64 }
go = f(xs: [[1], [k, 3]]): r |> std/io:print.ln("{{ r:d }}")
go(k: 2)
