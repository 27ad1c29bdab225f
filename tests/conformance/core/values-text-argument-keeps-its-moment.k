import std/io

tor walk { s: string }
! it string
walk = it(s) |> it(s)
capture { t: "a" }
! as c |> walk(s: c.t)
    ! it x |> captured { t: c.t ++ x }
| captured c |> std/io:print.ln(c.t)
