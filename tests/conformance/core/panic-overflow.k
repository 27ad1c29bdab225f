// skip: release (it wraps there)
import std/io

for([100u8, 200u8])
! each n |> print.ln("{{ n + 100:d }}")
