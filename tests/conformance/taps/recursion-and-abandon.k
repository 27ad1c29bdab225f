// Every call is seen, recursive ones too. An abandoned call ends in no transition.
import std/io
import std/taps

tor down { n: i64 } -> i64
down = if(n == 0)
| then -> 0
| else -> down(n: n - 1)

tor ticks {}
! tick usize
| done
ticks = for(0..9)
! each i |> tick(i)
| done => done

tor third {}
| got usize
| none
third = ticks()
! tick i when i == 2 => got i
| done => none

tap(down): v |> print("{{ v:d }} ")
tap(ticks)
! tick |> print("t{{ tick:d }} ")
| done |> print("done ")

down(n: 2) |> third()
| got i |> print.ln("got {{ i:d }}")
| none |> _
