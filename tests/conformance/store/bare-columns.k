// The name of a store, or the binding of a row, stands for its bare column.
import std/io
import std/store
import std/indexes

std/store:new(laps) { 2[i64] }
std/store:new(ids, capacity: 4) { i32 }
std/store:new(names, capacity: 4) { char[6] }
std/indexes:store(ids, ids)

std/store(laps)
! laps n |> std/io:print.ln("lap {{ n:d }}")

std/store:stored { laps: laps + 1 }
std/store:insert(ids) { 7 } |> std/store:insert(ids) { 8 } |> std/store:insert(ids) { 9 }

std/store:query(ids)
! query n |> std/store:stored { n: n * 2 } |> std/store:insert(names) { "no-{{ n:d }}" } |> std/io:print.ln("{{ n:d }} {{ ids[n]:d }}")

std/store:query(ids)
! first n when n == 16 |> std/store:take(ids[n])
    | item gone |> std/io:print.ln("took {{ gone:d }}, {{ ids.len:d }} left")
| none |> std/io:print.ln("none")

std/store:query(names)
! query name |> std/io:print("{{ name:s }}{{ name.len:d }};")
