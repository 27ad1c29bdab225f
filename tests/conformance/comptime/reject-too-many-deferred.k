import std/io

[comptime] for(0..10001)
! each i |> print.ln("{{ i:d }}")
