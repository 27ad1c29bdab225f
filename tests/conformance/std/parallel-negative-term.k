// Under `@rem` a negative term traps, since remainders of mixed signs cannot be regrouped.
import std/io

tor fold { from: i64 }
fold = capture { mix: 0[i64] }
! as t |> [parallel]for(0..10)
    ! each i |> captured { mix: @rem(t.mix + (from + i as i64), 7) }
| captured all |> print.ln("{{ all.mix:d }}")

fold(from: 0)
fold(from: -1)
