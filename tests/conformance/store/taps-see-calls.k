// Taps see the outcomes of store calls, and a pulse for each row that matches, with or without an index.
import std/io
import std/store
import std/indexes

std/store:new(pegs, capacity: 2) { hole: usize }
std/indexes:store(pegs, hole)

std/store:* -> *
| Transition t |> std/io:print("{{ t.source:s }}/{{ t.branch:s }} ")
! Transition t |> std/io:print("!{{ t.branch:s }} ")

for(0..3)
! each hole |> std/store:insert(pegs) { hole }
    | full |> _

std/store:query(pegs)
! query p when p.hole > 0 |> std/store:stored { p.hole: 5 }

std/store:query(pegs)
! first p when p.hole == 5 |> std/store:take(pegs[p])
    | item _ |> _
| none |> _
