// A query can still read the row that it took, but not write it.
import std/io
import std/store

std/store:new(carts, capacity: 3) { load: i64 }

std/store:insert(carts) { load: 1 } |> std/store:insert(carts) { load: 2 }
std/store:query(carts)
! query c |> std/store:take(carts[c])
    | item _ |> std/io:print.ln("{{ c.load:d }}") |> std/store:stored { c.load: 0 }
