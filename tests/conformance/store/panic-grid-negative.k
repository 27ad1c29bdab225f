// A negative index traps, and names the grid.
import std/io
import std/grid

std/grid:new(bins, size: 300) { load: 7[i64] }

tor show { at: i8 }
show = std/io:print.ln("{{ bins[at].load:d }}")

show(at: 127) |> show(at: -1)
