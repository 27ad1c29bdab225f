// A chunked scan finds the first hit from either end, wherever it lies in a chunk, and keeps the count of what it passed.
import std/io

tor ends { xs: []i16 } -> usize
ends = capture { ahead: 0[usize], behind: 0[usize], stop: false[bool] }
! as c |> for(xs, keep: !c.stop)
    ! each x when x > 0 |> captured { stop: true }
    ! each _ |> captured { ahead: c.ahead + 1 }
    |> captured { stop: false }
    |> for(xs, keep: !c.stop)
    ! reverse-each x when x > 0 |> captured { stop: true }
    ! reverse-each _ |> captured { behind: c.behind + 1 }
| captured c -> c.ahead * 1000 + c.behind

capture { wrong: 0[usize], xs: [0i16; 400] }
! as d |> for(0..399)
    ! each at |> captured { xs[at]: 1, xs[at + 1]: 2 } |> ends(xs: &d.xs): found
        |> captured { xs[at]: 0, xs[at + 1]: 0, wrong: d.wrong + @intFromBool(found != at * 1000 + 398 - at) }
| captured d |> ends(xs: &d.xs): none |> std/io:print.ln("{{ d.wrong:d }} wrong, {{ none:d }} with no hit")
