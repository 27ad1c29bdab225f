import std/io

for([1, -1])
! each n |> for(0..n)
    ! each i |> print.ln("{{ i:d }}")
