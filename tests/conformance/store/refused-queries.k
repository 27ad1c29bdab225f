// Each query here breaks one rule.
import std/io
import std/store
import std/grid

std/store:new(crates, capacity: 4) { code: i64 }
std/grid:new(bins, size: 4) { load: 0[i64] }

std/store:query(crates)

std/store:query(crates)
! first c |> std/io:print.ln("{{ c.code:d }}")

std/store:query(crates)
! query c |> std/io:print.ln("{{ c.code:d }}")
| none |> _

std/store:query(crates)
! query c when c.code > 1 |> std/io:print.ln("big")
! query _ |> std/io:print.ln("small")

std/store:query(crates)
! each c |> std/io:print.ln("{{ c.code:d }}")

std/store:query(crates)
! query { code } |> std/io:print.ln("{{ code:d }}")

std/store:query(crates)
! query { [id]h } |> std/io:print.ln("{{ h:d }}")

std/grid:sweep(bins)
! query b |> std/io:print.ln("{{ b.load:d }}")

tor lookup {} -> i64
lookup = std/store:query(crates)
! first c -> c.code
| none |> std/io:print.ln("none")
