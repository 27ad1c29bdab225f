import std/io

tor step { n: i64 }
| more i64
| stop
step = if(n > 0)
| then => more n - 1
| else => stop

tor drain { n: i64 } -> i64
drain = #again step(n)
| more left |> print.ln("{{ left:d }}") |> @again(n: left)
| stop |> _

drain(n: 2): v |> print.ln("{{ v:d }}")
