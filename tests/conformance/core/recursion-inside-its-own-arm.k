import std/io

tor g { n: i64 }
! e i64
g = if(n > 0)
| then |> e(n) |> g(n: n - 1)
    ! e v |> g(n: v - 1)
        ! e w |> e(w * 10)
g(n: 3)
! e v |> std/io:print.ln("{{ v:d }}")
