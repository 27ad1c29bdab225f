import std/io

tor cut { xs: []const i64, why: string }
| ok []const i64
| bad
cut = if(xs.len > 0) | then => ok xs[1..] | else => bad
tor show { xs: []const i64 }
show = std/io:print.ln("{{ xs.len:d }}")
tor go { n: i64, s: string }
go = cut(xs: [n, n, n], why: s ++ s) |> cut(why: s ++ "x") |> show()
| bad |> _
go(n: 1, s: "")
