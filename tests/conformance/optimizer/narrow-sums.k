// Sums in narrow lanes lose nothing, at the ends of each type and over several chunks.
import std/io

tor totals { xs: []i32 }
totals = capture { all: 0[i64], high: 0[u64], odd: 0[usize], less: 0[i64] }
! as c |> for(xs)
    ! each x |> captured { all: c.all + x, high: c.high + (x as u32), less: c.less - @as(i64, x) * 3 }
        |> if(x & 1 == 1)
            | then |> captured { odd: c.odd + 1 }
| captured r |> std/io:print.ln("{{ r.all:d }} {{ r.high:d }} {{ r.odd:d }} {{ r.less:d }}")

tor bytes { xs: []u8 }
bytes = capture { sum: 0[u64], full: 0[u32] }
! as c |> for(xs)
    ! each x |> captured { sum: c.sum + x, full: c.full + @intFromBool(x == 255) }
| captured r |> std/io:print.ln("{{ r.sum:d }} {{ r.full:d }}")

capture { xs: [0i32; 70000] }
! as d |> for(0..70000)
    ! each i |> captured { xs[i]: (i as i32) *% -1640531535 }
    | done |> totals(xs: &d.xs) |> totals(xs: d.xs[3..50]) |> totals(xs: d.xs[3..51])
        |> for(0..70000)
            ! each i |> captured { xs[i]: -2147483648 }
        |> totals(xs: &d.xs)
        |> for(0..70000)
            ! each i |> captured { xs[i]: 2147483647 }
        |> totals(xs: &d.xs)
bytes(xs: &[255u8; 70000])
