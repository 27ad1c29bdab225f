// An x past the width traps, though its cell number lies in the grid.
import std/io
import std/grid

std/grid:new(floor, dimensions: 3x5) { heat: 0[u8] }

for(3..6)
! each x |> std/grid:stored { floor[x, 0].heat: 1 } |> std/io:print.ln("{{ x:d }}")
