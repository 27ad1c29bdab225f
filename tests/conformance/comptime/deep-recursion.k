// The evaluator has a stack of its own.
import std/io

[comptime] tor depth { n: i64 } -> i64
depth = if(n == 0)
| then -> 0
| else |> depth(n: n - 1): d -> d + 1

depth(n: 99_000): d |> print.ln("{{ d:d }}")
