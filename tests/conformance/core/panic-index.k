import std/io

const { table: [1, 2] }
for(0..3)
! each i |> print.ln("{{ table[i]:d }}")
