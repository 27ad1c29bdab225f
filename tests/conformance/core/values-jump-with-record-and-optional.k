import std/io

tor step { p: { s: string, n: i64 }, o: ?string }
| more { s: string, n: i64 }
| stop string
step = if(p.n == 0) | then => stop p.s ++ (o orelse "") | else => more { s: p.s ++ "+", n: p.n - 1 }
#l step(p: { s: "", n: 2 })
| more m |> @l(p: m, o: m.s)
| stop s |> std/io:print.ln(s)
