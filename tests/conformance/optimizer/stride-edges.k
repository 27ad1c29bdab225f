// A stride visits what the guard would, up to the end of `usize`. A zero stride faults only if the range is not empty.
import std/io

tor visit { from: usize, to: usize, k: usize, r: usize }
visit = capture { count: 0[usize], sum: 0[usize] }
! as c |> for(from..to)
    ! each i when i % k == r |> captured { count: c.count + 1, sum: c.sum +% (i ^ (i >> 3)) }
| captured c |> std/io:print.ln("{{ c.count:d }} {{ c.sum:d }}")

visit(from: 0, to: 1000, k: 7, r: 3)
visit(from: 5, to: 5, k: 0, r: 0)
visit(from: 9, to: 4, k: 0, r: 0)
visit(from: 0, to: 1000, k: 7, r: 7)
visit(from: 4, to: 5, k: 7, r: 3)
visit(from: 3, to: 4, k: 7, r: 3)
visit(from: 0, to: 100, k: 1, r: 0)
visit(from: 18446744073709551416, to: 18446744073709551615, k: 64, r: 62)
visit(from: 10, to: 500, k: 18446744073709551615, r: 20)
visit(from: 0, to: 1, k: 0, r: 0)
