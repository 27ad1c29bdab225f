import std/io

tor s { n: i64 }
| ok i64
| bad
s = if(n > 0) | then => ok n | else => bad
tor id { n: i64 } -> i64
id -> n
s(n: 0) |> id(): r
| bad |> std/io:print.ln("bad")
|> std/io:print.ln("{{ r:d }}")
