import std/io

tor first { row: []i64 } -> i64
! between
first = between() -> row[0]
tor whole { p: { x: i64 } } -> i64
! between
whole = between() -> p.x
tor same { row: [2]i64 } -> [2]i64
same -> row

capture { row: [1, 2], p: { x: 1 }, text: "a" }
! as t |> same(t.row): before |> captured { row[0]: 7 } |> print.ln("{{ before[0]:d }} {{ t.row[0]:d }}")
    |> first(t.row): a
        ! between |> captured { row[0]: 8 }
    |> whole(t.p): b
        ! between |> captured { p.x: 9 }
    |> cond(t.text)
        | c old |> captured { text: t.text ++ "b" } |> print.ln("{{ old:s }} {{ t.text:s }}")
    |> print.ln("{{ a:d }} {{ b:d }} {{ t.row[0]:d }} {{ t.p.x:d }}")
