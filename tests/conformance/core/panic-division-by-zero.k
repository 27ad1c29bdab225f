import std/io

for([2, 0])
! each d |> print.ln("{{ 10 / d:d }}")
