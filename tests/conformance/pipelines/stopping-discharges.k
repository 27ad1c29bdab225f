// Stopping a source discharges what its tor owes, before anything older.
import std/io
import std/seq

tor open { id: i64 } -> i64<open!>
open -> id

tor close { gate: i64<!open> }
close = std/io:print.ln("close {{ gate:d }}")

tor sheep { gate-id: i64 }
! head usize
sheep = open(id: gate-id): _ |> for(0..5)
! each i |> head(i)

tor third {}
| found usize
| none
third = open(id: 1): _ |> std/seq:concat(from: 0..1, with: source sheep(gate-id: 2)): heads |> for(heads)
! each h when h == 2 => found h
| done => none

third()
| found h |> std/io:print.ln("found {{ h:d }}")
| none |> _

std/seq:take(from: source sheep(gate-id: 3), n: 2) |> std/seq:count(): n |> std/io:print.ln("{{ n:d }}")
