import std/io

tor dive { depth: i64 } -> i64
! weigh i64 -> i64
dive = weigh(depth): w |> if(depth == 0)
| then -> w
| else |> dive(depth: depth - 1): below
    ! weigh d |> weigh(d + 10)
    |> print.ln("back at {{ depth:d }}") -> w + below

tor run { limit: i64 }
| total i64
| heavy i64
run = dive(depth: 2): sum
! weigh d when d > limit => heavy d
! weigh d -> d
=> total sum

for([100, 15])
! each limit |> run(limit)
    | total n |> print.ln("total {{ n:d }}")
    | heavy n |> print.ln("heavy {{ n:d }}")
