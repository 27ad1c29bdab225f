// A `std/` tor is a source only for a pattern that says `std`, though any pattern takes it as a destination.
import std/io
import std/taps
import std/list

tor step {}
step = _

tap(std*:push)
| Transition t |> print.ln("{{ t.source:s }} {{ t.branch:s }}")
tap(std/list:free) |> print.ln("freed")
tap(* -> *:print.ln)
| Transition t |> print.ln("{{ t.source:s }} to {{ t.destination:s }}")

std/list:new(i64)
| list xs |> std/list:push(xs, v: 1) |> step() |> print.ln("last")
| err _ |> _
