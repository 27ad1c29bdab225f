// The `!` arms of an evaluated call are walked: they resume, answer, and abandon.
import std/io

tor bid { limit: i64 }
! ?opened
! offer i64 -> i64
! confirm i64 | take | pass
| sold i64
| unsold
bid = if(opened)
| then |> opened()
|> capture { price: 1 }
! as t |> for(0..limit)
    ! each _ |> offer(t.price): raised |> captured { price: raised } |> confirm(raised)
        | take => sold raised
        | pass |> _
| captured _ => unsold

tor naturals {}
! next i64
naturals = for(1..1000000000)
! each i |> next(i as i64)

[comptime] tor first-square-over { floor: i64 }
| found i64
| none
first-square-over = naturals()
! next n when n * n > floor => found n * n
=> none

[comptime] bid(limit: 9)
! opened |> print.ln("open")
! offer p -> p * 3
! confirm p when p > 50 => take
! confirm _ => pass
| sold p |> print.ln("sold for {{ p:d }}")
| unsold |> print.ln("unsold")

first-square-over(floor: 200)
| found n |> print.ln("{{ n:d }}")
| none |> _
