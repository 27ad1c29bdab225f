import std/io

capture { sum: 0[i64] }
! as t |> for(254..300)
    ! each i |> print.ln("{{ @as(u8, @intCast(i)):d }}") |> captured { sum: t.sum + 1 }
