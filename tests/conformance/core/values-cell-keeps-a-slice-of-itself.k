import std/io

capture { a: [1, 2, 3], v: @as([]const i64, [0]) }
! as c |> for(0..2)
    ! each i |> captured { v: c.a[i..], a[2]: c.a[2] * 10 } |> std/io:print.ln("{{ c.v[c.v.len - 1]:d }} {{ c.a[2]:d }}")
