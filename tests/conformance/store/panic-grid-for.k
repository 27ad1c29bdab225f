// `std/grid:for` is `for`, but checks its whole range first.
import std/io
import std/grid

std/grid:new(bins, size: 4) { load: 0[i64] }

tor count { lo: i64, hi: i64 }
count = std/grid:for(lo..hi, bins)
! each i |> std/io:print("{{ i:d }}{{ bins[i].load:d }} ")
| done |> std/io:print.ln("done")

count(lo: 2, hi: 4) |> count(lo: 3, hi: 1) |> count(lo: 2, hi: 5)
