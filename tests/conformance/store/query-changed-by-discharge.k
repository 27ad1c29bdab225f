// A query stays right when only an automatic discharge removes its rows.
import std/io
import std/store

std/store:new(jobs, capacity: 8) { n: usize }

tor claim { h: i64 } -> i64<claimed!>
claim -> h

tor retire { h: i64<!claimed> }
retire = std/store:take(jobs[h])
| item _ |> _

for(0..4)
! each n |> std/store:insert(jobs) { n }

std/store:query(jobs)
! query j |> claim(h: j): _ |> std/io:print("{{ j.n:d }} ")
