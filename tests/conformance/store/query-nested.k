// Queries nest over one store, and an ending leaves them all.
import std/io
import std/store

std/store:new(coins, capacity: 8) { cents: i64 }

tor pair { total: i64 }
| found { low: i64, high: i64 }
| missing

pair = std/store:query(coins)
! query a |> std/store:query(coins)
    ! query b when a != b and a.cents + b.cents == total => found { low: a.cents, high: b.cents }
=> missing

tor pay { total: i64 }
pay = pair(total)
| found { low, high } |> std/io:print.ln("{{ low:d }}+{{ high:d }}")
| missing |> std/io:print.ln("no change")

for([5, 10, 25, 50])
! each cents |> std/store:insert(coins) { cents }

pay(total: 35) |> pay(total: 20)

capture { sum: 0 }
! as cell |> std/store:query(coins)
    ! query c when c.cents > 5 |> captured { sum: cell.sum + c.cents }
| captured last |> std/io:print.ln("{{ last.sum:d }}")
