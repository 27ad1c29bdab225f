import std/io

[comptime] tor twice { n: i64 } -> i64
twice -> n * 2

tor three {} -> i64
three -> 3

three(): n |> twice(n): m |> print.ln("{{ m:d }}")

for(0..2)
! each i |> twice(n: i as i64): m |> print.ln("{{ m:d }}")

capture { n: 1 }
! as t |> twice(t.n): m |> captured { n: m }
