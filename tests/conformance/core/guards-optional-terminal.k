import std/io

tor give { n: i64 }
| ?value i64
| ?other
give => value n

for([1, 5, 9])
! each n |> give(n)
    | value v when v > 8 |> print.ln("high")
    | value v when v < 2 |> _
    |? |> print.ln("rest")
