// Every read in a rule is live.
import std/io
import std/store

std/store:new(carts, capacity: 3) { load: i64 }

std/store:rule(carts)
! row c |> std/store:stored { c.load: 5 } |> std/io:print.ln("{{ c.load:d }}") |> std/store:take(carts[c])
    | item _ |> std/io:print.ln("{{ c.load:d }}")

std/store:insert(carts) { load: 1 }
