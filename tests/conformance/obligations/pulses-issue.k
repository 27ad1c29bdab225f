// Each firing issues. The arm owes the payload, and one that no guard accepts is discharged at once.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor hand-out { n: usize }
! pair i64<rented!>
hand-out = for(0..n)
! each i |> pair(i as i64) |> std/io:print.ln("next")

hand-out(n: 2)
! pair p when p == 1 |> std/io:print.ln("got {{ p:d }}")
