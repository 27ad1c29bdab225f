import std/io

tor first-over { limit: i64 } -> i64
first-over = capture { sum: 0 }
! as t |> for([3, 4, 5])
    ! each n |> captured { sum: t.sum + n } |> if(t.sum > limit)
        | then -> t.sum
| captured all -> -all.sum

tor at-once {} -> i64
at-once = capture { n: 1 }
! as t -> t.n

first-over(limit: 5): a |> first-over(limit: 50): b |> at-once(): c |> print.ln("{{ a:d }} {{ b:d }} {{ c:d }}")
