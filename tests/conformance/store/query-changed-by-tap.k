// A query stays right when only a tap removes its rows.
import std/io
import std/store

std/store:new(jobs, capacity: 8) { n: usize }

tor finish { h: i64 } -> i64
finish -> h

finish -> *
| result h |> std/store:take(jobs[h])
    | item _ |> _

for(0..4)
! each n |> std/store:insert(jobs) { n }

std/store:query(jobs)
! query j |> std/io:print("{{ j.n:d }} ") |> finish(h: j): _
