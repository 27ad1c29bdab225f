// A handle follows its row, and is stale for good once the row is gone. No other number names a row.
import std/io
import std/store

std/store:new(carts, capacity: 3) { load: i64 }
std/store:new(vans, capacity: 3) { load: i64 }

tor unload { h: i64 }
unload = std/store:take(carts[h])
| item cart |> std/io:print.ln("took {{ cart.load:d }}")
| empty |> std/io:print.ln("empty")

std/store:insert(carts) { load: 1 }
| row a |> std/store:insert(carts) { load: 2 }
    | row b |> std/store:insert(vans) { load: 9 }
        | row v |> unload(h: v) |> unload(h: 0) |> unload(h: 1) |> unload(h: -a) |> unload(h: a)
            |> std/store:insert(carts) { load: 3 }
            | row c |> unload(h: a) |> std/io:print.ln("{{ carts[b].load:d }} {{ carts[c].load:d }} {{ a > 0 and a != c:any }}")
                |> std/store:clear(carts) |> unload(h: b)
                |> std/store:insert(carts) { load: 4 } |> unload(h: b) |> unload(h: c)
