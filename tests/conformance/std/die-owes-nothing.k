// A path that ends in `die` owes no outcome.
import std/io
import std/panic

tor halve { n: i64 } -> i64
halve = if(n % 2 == 0)
| then -> n / 2
| else |> std/panic:die(msg: "odd {load}")

halve(n: 8): h |> print.ln("{{ h:d }}")
halve(n: 7): h |> print.ln("{{ h:d }}")
