import std/io

tor f {} -> i64
! ?a -> i64
! ?b -> i64
f = cond(1)
| c n when n > 0 and a and b |> a(): x |> b(): y -> x + y
| c when a |> a()
| c -> 0
f(): r
! a -> 1
|> std/io:print.ln("{{ r:d }}")
f(): r
! a -> 1
! b -> 2
|> std/io:print.ln("{{ r:d }}")
