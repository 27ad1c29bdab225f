// Rows that move behind the cursor are still visited, lowest position first.
import std/io
import std/store
import std/grid

std/store:new(floes, capacity: 8) { n: usize }
std/grid:new(known, size: 8) { handle: 0[i64] }

tor melt { n: usize }
melt = std/store:take(floes[known[n].handle])
| item _ |> _

for(0..8)
! each n |> std/store:insert(floes) { n }
    | row handle |> std/grid:stored { known[n].handle: handle }

std/store:query(floes)
! query { [row]f, [ordinal]at } |> std/io:print("{{ f.n:d }}@{{ at:d }} ") |> if(f.n == 2)
    | then |> melt(n: 1) |> melt(n: 0) |> melt(n: 3) |> std/store:insert(floes) { n: 99 }
