// An observer may write a store, even where the call that it sees stands in a parallel loop.
import std/io
import std/store
import std/taps

std/store:new(seen) { calls: 0[i64] }

tor cube { n: usize } -> usize
cube -> n * n * n

tap(cube) |> std/store:stored { seen.calls: seen.calls + 1 }

capture { sum: 0[usize] }
! as t |> [parallel]for(0..500)
    ! each n |> cube(n): c |> captured { sum: t.sum + c }
| captured all |> print.ln("{{ all.sum:d }} from {{ seen.calls:d }} calls")
