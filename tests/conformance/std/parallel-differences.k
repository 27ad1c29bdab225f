// A longer sum may subtract. An unsigned part could fall below zero, and still gives the serial answer.
import std/io

capture { net: 0[i64] }
! as t |> [parallel]for(0..1000)
    ! each i |> captured { net: t.net + 3 - i as i64 + 1 }
| captured all |> print.ln("{{ all.net:d }}")

capture { stock: 5000[usize] }
! as t |> [parallel]for(0..1000)
    ! each i |> captured { stock: t.stock + i % 2 - 3 }
| captured all |> print.ln("{{ all.stock:d }}")
