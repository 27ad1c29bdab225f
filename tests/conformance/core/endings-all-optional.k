import std/io

tor maybe { n: i64 }
| ?small
| ?large i64
maybe = if(n > 0)
| then |> if(n > 9)
    | then => large n
    | else => small

for([0, 1, 10])
! each n |> maybe(n)
    | large v |> print.ln("large {{ v:d }}")
    |* |> print.ln("other")
    |> print.ln("next")
