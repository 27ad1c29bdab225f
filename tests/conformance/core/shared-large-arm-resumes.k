import std/io

tor ask { q: i64 } -> i64
! rate i64 -> i64
ask = rate(q): r |> std/io:print.ln("{{ r:d }}") -> r

ask(q: 1): a |> ask(q: a): b
! rate v |> if(v > 1)
    | then -> v * 10 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0
    | else -> v + 1
|> std/io:print.ln("{{ a + b:d }}")

[comptime] tor quiet { q: i64 } -> i64
! rate i64 -> i64
quiet = rate(q)

[comptime] tor both {} -> i64
both = quiet(q: 1): a |> quiet(q: a): b
! rate v -> v * 3 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0
-> a + b

[comptime] both(): r |> std/io:print.ln("{{ r:d }}")
