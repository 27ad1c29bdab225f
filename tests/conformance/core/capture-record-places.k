import std/io

capture { p: { x: 1, y: 2 }, o: @as(?{ v: i64 }, null) }
! as c |> captured { p.x: 5, p: { y: c.p.x, x: c.p.y }, o: { v: 3 } }
| captured { p: { x, y }, o } |> std/io:print.ln("{{ x:d }} {{ y:d }} {{ o.?.v:d }}")
