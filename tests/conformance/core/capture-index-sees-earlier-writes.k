import std/io

capture { a: [1, 0, 0] }
! as c |> captured { a[@intCast(c.a[0])]: c.a[0] + 1, a[@intCast(c.a[1])]: 9 }
| captured c |> std/io:print.ln("{{ c.a[1]:d }} {{ c.a[2]:d }}")
