// An insert without a `full` arm traps when there is no room.
import std/io
import std/store

std/store:new(carts, capacity: 2) { usize }

for(0..3)
! each n |> std/store:insert(carts) { n } |> std/io:print.ln("{{ n:d }}")
