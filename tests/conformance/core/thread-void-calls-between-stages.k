import std/io

tor s { n: i64 }
| ok
| bad
s = if(n > 0) | then => ok | else => bad
s(n: 1) |> std/io:print.ln("a") |> s(n: 0) |> std/io:print.ln("b")
| bad |> std/io:print.ln("bad")
|> std/io:print.ln("end")
