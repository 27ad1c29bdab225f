// An observer is an ordinary flow with its own names, and may hold arms, loops and evaluated calls.
import std/io
import std/taps

const { unit: "kg" }

[comptime] tor limit {} -> i64
limit -> 6 * 7

tor weigh { kg: i64 } -> i64
weigh -> kg

tor judge { kg: i64 }
! rate i64 -> i64
| over i64
| under
judge = rate(kg): r |> limit(): most |> if(r > most)
| then => over r - most
| else => under

tap(weigh): n |> judge(kg: n)
    ! rate kg -> kg * 2
    | over by |> for(0..2)
        ! each i |> print.ln("{{ i:d }}: {{ by:d }} {{ unit:s }} over")
    | under |> _

cond("lb")
| c unit |> weigh(kg: 3): n |> weigh(kg: 30): by |> print.ln("{{ n + by:d }} {{ unit:s }}")
