import std/io

tor s { n: i64 }
| go
| stop
s = if(n < 2) | then => go | else => stop
#a s(n: 0)
| go |> #b s(n: 0)
    | go |> @a(n: a.n + 1)
    | stop |> @b
| stop |> std/io:print.ln("ok")
