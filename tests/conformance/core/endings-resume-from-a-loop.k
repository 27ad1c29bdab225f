import std/io

tor g {}
! e -> i64
g = e(): v |> std/io:print.ln("{{ v:d }}")
g()
! e |> for(3..9)
    ! each i when i % 4 == 0 -> i as i64
    -> 0
