// Zig builds a value in its target and may pass one by reference. Koru copies.
import std/io

tor swapped { p: { a: [2]i64, b: [2]i64 } } -> { a: [2]i64, b: [2]i64 }
swapped -> { a: p.b, b: p.a }

tor twice { row: [3]i64 }
! item i64
twice = item(row[0]) |> item(row[0])

capture { p: { a: [1, 2], b: [3, 4] }, row: [5, 6, 7], maybe: @as(?[2]i64, [8, 9]), name: "x" }
! as c |> captured { p: { a: c.p.b, b: c.p.a }, row: [c.row[2], c.row[1], c.row[0]] }
    |> swapped(p: c.p): q |> captured { p: q, maybe: [c.maybe.?[1], c.maybe.?[0]] }
    |> twice(row: c.row)
        ! item v |> captured { row[0]: v + 1, name: c.name ++ c.name }
    |> for(c.row)
        ! each v |> captured { row[2]: c.row[2] + v }
| captured c |> print.ln("{{ c.p.a[0]:d }} {{ c.p.b[0]:d }} {{ c.row[0]:d }} {{ c.row[2]:d }} {{ c.maybe.?[0]:d }} {{ c.name:s }}")
