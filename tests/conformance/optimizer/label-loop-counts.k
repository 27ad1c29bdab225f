// skip: release (a release build wraps, and the last loop would not end)
// A label loop that is run as a `for` keeps its bounds, and the overflow of its counter.
import std/io

tor step { i: i8, last: i8, sum: i64 }
| more { i: i8, sum: i64 }
| done i64
step = if(i <= last)
| then => more { i, sum: sum + (i ^ 5) }
| else => done sum

tor run { first: i8, last: i8 }
run = #again step(i: first, last, sum: 0)
| more m |> @again(i: m.i + 1, sum: m.sum)
| done sum |> std/io:print.ln("{{ sum:d }}")

run(first: -128, last: 126) |> run(first: 3, last: 2) |> run(first: 3, last: 3) |> run(first: 0, last: 127)
