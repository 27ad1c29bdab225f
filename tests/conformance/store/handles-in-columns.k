// A column can hold handles, and reads nest.
import std/io
import std/store

std/store:new(chain, capacity: 4) { value: i64, next: 0[i64] }
std/store:new(head) { i64 }

tor push { value: i64 }
push = std/store:insert(chain) { value, next: head }
| row h |> std/store:stored { head: h }

push(value: 1) |> push(value: 2) |> push(value: 3)
std/store:stored { chain[chain[chain[head].next].next].value: chain[head].value * 10 }

std/store:query(chain)
! query link |> std/io:print("{{ link.value:d }};")
