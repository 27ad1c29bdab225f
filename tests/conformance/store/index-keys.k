// An index finds keys of any width, and a guard that its body changes is tested row by row.
import std/io
import std/store
import std/indexes

std/store:new(tiny, capacity: 4) { key: u8 }
std/store:new(wide, capacity: 4) { key: i128, n: i64 }
std/store:new(wanted) { 1[i64] }
std/indexes:store(tiny, key)
std/indexes:store(wide, key)

tor find { key: i64 }
find = std/store:query(tiny)
! first t when t.key == key |> std/io:print("{{ t.key:d }} ")
| none |> std/io:print("- ")

find(key: 0) |> std/store:insert(tiny) { key: 255 } |> std/store:insert(tiny) { key: 1 } |> std/store:insert(tiny) { key: 2 }
find(key: 255) |> find(key: -1) |> find(key: 257)

std/store:insert(wide) { key: 1 << 100, n: 1 } |> std/store:insert(wide) { key: 0, n: 2 }
std/store:query(wide)
! query w when w.key == 0 |> std/io:print("{{ w.n:d }} ")

std/store:query(tiny)
! query t when t.key == wanted |> std/io:print("{{ t.key:d }};") |> std/store:stored { wanted: wanted + 1 }

std/store:clear(tiny) |> find(key: 1) |> std/store:insert(tiny) { key: 1 } |> find(key: 2) |> find(key: 1)
