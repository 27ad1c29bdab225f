import std/io

capture { a: [1, 2, 3], t: "ab" }
! as c |> for(c.a[1..])
        ! each x |> captured { a[2]: 50 } |> std/io:print.ln("{{ x:d }}")
    |> for(c.t)
        ! each b |> captured { t: c.t ++ "!" } |> std/io:print.ln("{{ b:d }}")
