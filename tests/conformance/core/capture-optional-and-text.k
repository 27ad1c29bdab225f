import std/io

capture { best: @as(?i64, null), log: "" }
! as t |> for([3, 9, 4])
    ! each n when t.best == null or n > t.best.? |> captured { best: n, log: t.log ++ "up " }
    ! each _ |> captured { log: t.log ++ "no" }
| captured last |> print.ln("{{ last.best orelse -1:d }} {{ last.log:s }}")
