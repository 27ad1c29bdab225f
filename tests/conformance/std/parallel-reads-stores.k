// A parallel body may read a store, itself and through a tor.
import std/io
import std/store

std/store:new(dial) { step: 2[usize] }

tor scaled { n: usize } -> usize
scaled -> n * dial.step

std/store:stored { dial.step: 3 }

capture { sum: 0[usize] }
! as t |> [parallel]for(0..1000)
    ! each i |> scaled(n: i): s |> captured { sum: t.sum + s + dial.step }
| captured all |> print.ln("{{ all.sum:d }}")
