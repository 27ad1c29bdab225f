// Folds of every form agree with the serial loop, also over short and empty ranges and where no item writes.
import std/io

tor square { n: usize } -> usize
square -> n * n

tor fold { lo: usize, hi: usize, m: i64 }
fold = capture { sum: 7[usize], half: 0.5[f64], big: 1[i64], idle: 500[i64], step: 3[usize] }
! as t |> [parallel]for(lo..hi)
    ! each i |> square(n: i): q
        |> captured { sum: q + t.sum + t.step, half: t.half + 0.25, big: @rem(t.big * (i % 3 + 1) as i64, m) }
        |> if(i > 9000)
        | then |> captured { idle: @rem(t.idle + 1, 7) }
    | done |> print("{{ t.sum:d }} ")
| captured all |> print.ln("{{ all.half:f }} {{ all.big:d }} {{ all.idle:d }}")

fold(lo: 0, hi: 5000, m: 2305843009213693951)
fold(lo: 2, hi: 5, m: 5)
fold(lo: 9, hi: 3, m: 5)
