import std/io

tor risky { d: i64 }
! ?detail i64
! ?ask -> i64
risky = if(detail)
| then |> detail(10 / d)
| else |> print.ln("no detail")
|> cond(d)
    | c n when ask and n == 0 |> ask(): answer |> print.ln("{{ answer:d }}")
    | c _ |> print.ln("no answer")

risky(d: 0)
risky(d: 0)
! ask -> 42
risky(d: 5)
! detail v when v > 100 |> print.ln("filtered")
risky(d: 5)
!* |> print.ln("caught")
