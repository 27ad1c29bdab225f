// Recursion and jumps may hand sources on, and swap them, as long as none is built from itself.
import std/io
import std/seq

tor turns { a: source<i64>, b: source<i64>, n: i64 } -> source<i64>
turns = if(n == 0)
| then -> a
| else -> turns(a: b, b: a, n: n - 1)

tor round { values: source<i64>, left: i64 }
| again i64
| over
round = std/seq:sum(from: values): total |> if(left == 0)
| then => over
| else => again total

std/seq:of([1, 2]): small |> std/seq:select(from: small, x => x * 100): large
|> turns(a: small, b: large, n: 3) |> std/seq:sum(): odd
|> turns(a: small, b: large, n: 4) |> std/seq:sum(): even
|> std/io:print.ln("{{ odd:d }} {{ even:d }}")
|> #next round(values: small, left: 2)
    | again total |> std/io:print.ln("{{ total:d }}") |> @next(values: large, left: next.left - 1)
    | over |> std/io:print.ln("over")
