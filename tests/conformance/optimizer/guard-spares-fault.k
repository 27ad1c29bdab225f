// A guard that is made branch-free still keeps its body from faulting, and a short slice is fine while it is not read.
import std/io

tor weigh { flags: []i32, values: []i32 } -> i64
weigh = capture { sum: 0[i64] }
! as c |> for(0..flags.len)
    ! each i when flags[i] > 0 |> captured { sum: c.sum + (values[i] + 1) }
| captured c -> c.sum

capture { flags: [0i32; 300], values: [2147483647i32; 300] }
! as d |> captured { flags[7]: 1, values[7]: 40, flags[99]: 1, values[99]: 0 }
| captured d |> weigh(flags: &d.flags, values: &d.values): whole |> std/io:print.ln("{{ whole:d }}")
    |> weigh(flags: &d.flags, values: d.values[0..100]): short |> std/io:print.ln("{{ short:d }}")
    |> weigh(flags: &d.flags, values: d.values[0..99]): never |> std/io:print.ln("{{ never:d }}")
