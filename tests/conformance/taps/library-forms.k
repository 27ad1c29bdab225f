// The calls that the compiler writes out make transitions too.
import std/fmt
import std/io
import std/store
import std/taps

std/store:new(bins, capacity: 2) { kg: i64 }

tap(std/store:insert)
| Transition t |> print.ln("{{ t.source:s }} {{ t.branch:s }} {{ t.destination:s }}")

tap(std/fmt:ln): line |> print.ln("built {{ line.text:s }}")

for(0..3)
! each _ |> std/store:insert(bins) { kg: 1 }
    | full |> std/fmt:ln("no room"): _
