// Large stores and grids start at once, and need no stack.
import std/io
import std/store
import std/grid
import std/indexes

std/grid:new(field, dimensions: 4000x4000) { height: 0[i64] }
std/store:new(stars, capacity: 20_000_000) { id: i64, name: char[30] }
std/indexes:store(stars, id)

std/grid:stored { field[3999, 3999].height: 4 }
std/store:insert(stars) { id: field[15_999_999].height, name: "Vega" }
std/store:query(stars)
! first s when s.id == 4 |> std/io:print.ln(s.name)
| none |> _
