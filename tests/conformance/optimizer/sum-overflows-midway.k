// skip: release (a release build wraps)
// A sum that overflows and comes back still faults, though its total would fit.
import std/io

tor total { xs: []i32, start: i64 } -> i64
total = capture { sum: start }
! as c |> for(xs)
    ! each x |> captured { sum: c.sum + x }
| captured c -> c.sum

capture { xs: [0i32; 500] }
! as d |> captured { xs[200]: 10, xs[201]: -10 }
| captured d |> total(xs: &d.xs, start: 9223372036854775797): fits |> std/io:print.ln("{{ fits:d }}")
    |> total(xs: &d.xs, start: 9223372036854775798): over |> std/io:print.ln("{{ over:d }}")
