import std/io

tor s { n: i64 }
| more i64
| ok i64
s = if(n < 3) | then => more n + 1 | else => ok n
tor show { v: i64 }
show = std/io:print.ln("{{ v:d }}")
#a s(n: 0) |> show()
| more m |> @a(n: m)
