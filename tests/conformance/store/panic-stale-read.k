// Reading through a stale handle traps, and names the store.
import std/io
import std/store

std/store:new(carts, capacity: 3) { load: i64 }

std/store:insert(carts) { load: 1 }
| row h |> std/store:take(carts[h])
    | item _ |> std/store:insert(carts) { load: 2 } |> std/io:print.ln("kept") |> std/io:print.ln("{{ carts[h].load:d }}")
