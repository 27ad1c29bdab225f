import std/io

tor step { xs: []const i64, s: string }
| more { xs: []const i64, s: string }
| stop string
step = if(xs.len == 0)
| then => stop s
| else => more { xs: xs[1..], s: s ++ "x" }
#l step(xs: [1,2,3], s: "")
| more m |> @l(m.xs, s: m.s ++ "y")
| stop s |> std/io:print.ln(s)
