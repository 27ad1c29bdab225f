// An arm this large becomes a tor. It still writes its cell, fires, tests presence and abandons.
import std/io

tor two { from: i64 }
! e { n: i64, s: string }
two = e(n: from, s: "a") |> e(n: from + 1, s: "b")

tor other {}
! e { s: string, n: i64 }
other = e(s: "c", n: 9)

tor f { limit: i64, tag: string }
! ?out i64
! ?ask i64 -> i64
! pick string | keep | skip string
| stop string
| end i64
f = capture { sum: 0, text: "" }
! as c |> two(from: 1) |> two(from: 3) |> other()
    ! e { n, s } |> captured { sum: c.sum + n + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0 + n * 0, text: c.text ++ s }
        |> out(100 / (limit - 2))
        |> if(ask)
            | then |> ask(n): more |> captured { sum: c.sum + more }
        |> pick(s)
            | keep |> _
            | skip why |> std/io:print.ln(why)
        |> if(n >= limit)
            | then => stop tag ++ c.text
| captured c => end c.sum

f(limit: 2, tag: "t:")
! pick => keep
| stop s |> std/io:print.ln(s)
| end |> _

f(limit: 52, tag: "")
! out v |> std/io:print.ln("out {{ v:d }}")
! ask v -> v * 100
! pick s when s == "c" => skip s ++ "!"
! pick => keep
| stop |> _
| end n |> std/io:print.ln("{{ n:d }}")
