import std/io

tor step { a: string, b: string, n: i64 }
| more
| stop
step = if(n == 0) | then => stop | else => more
#l step(a: "x", b: "y", n: 4)
| more |> @l(a: l.b, b: l.a ++ l.b, n: l.n - 1)
| stop |> std/io:print.ln("{{ l.a:s }} {{ l.b:s }}")
