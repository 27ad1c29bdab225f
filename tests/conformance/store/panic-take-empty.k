// A take without an `empty` arm traps on a stale handle.
import std/io
import std/store

std/store:new(carts, capacity: 2) { i64 }

std/store:insert(carts) { 7 }
| row h |> for(0..2)
    ! each _ |> std/store:take(carts[h])
        | item load |> std/io:print.ln("{{ load:d }}")
