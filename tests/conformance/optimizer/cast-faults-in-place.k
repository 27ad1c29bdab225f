// A cast whose check is hoisted faults in the round where it stops fitting, and not before.
import std/io

tor count { n: usize }
count = capture { sum: 0[i64] }
! as c |> for(0..n)
    ! each i when i > 125 |> std/io:print.ln("{{ @as(i8, @intCast(i)):d }}")
    ! each i |> captured { sum: c.sum + @as(i8, @intCast(i)) }
| captured r |> std/io:print.ln("sum {{ r.sum:d }}")

count(n: 0) |> count(n: 128) |> count(n: 129)
