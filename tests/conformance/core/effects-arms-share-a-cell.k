import std/io

tor src {}
! a i64
! b -> i64
src = a(1) |> b(): x |> a(x)
tor f {}
! out i64
| stop string
| end i64
f = capture { n: 0, s: "" }
! as c |> src()
    ! a v when v > 5 => stop c.s ++ "!"
    ! a v |> captured { n: c.n + v, s: c.s ++ "a" } |> out(c.n)
    ! b |> out(-1) |> captured { s: c.s ++ "b" } -> c.n + 10
| captured c => end c.n
f()
! out v |> std/io:print.ln("{{ v:d }}")
| stop s |> std/io:print.ln(s)
| end |> _
