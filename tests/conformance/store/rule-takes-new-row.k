// If a rule takes a new row, later rules are skipped and its handle is stale. A subflow can be a rule.
import std/io
import std/store

std/store:new(eggs, capacity: 4) { grams: i64 }
! inserted { grams, [id]h } |> std/io:print.ln("in {{ grams:d }} {{ eggs[h].grams:d }}")

tor lay-early { grams: i64 }
lay-early = std/store:insert(eggs) { grams }

tor cull {}
cull = std/store:rule(eggs)
! row { [row]e, [id]h } when e.grams < 50 |> std/store:take(eggs[h])
    | item egg |> std/io:print.ln("cull {{ egg.grams:d }}")

std/store:rule(eggs)
! row e |> std/io:print.ln("keep {{ e.grams:d }}")

std/store:insert(eggs) { grams: 40 }
| row h |> std/store:take(eggs[h])
    | item _ |> std/io:print.ln("still there")
    | empty |> std/io:print.ln("gone")

lay-early(grams: 30) |> lay-early(grams: 60) |> lay-early(grams: 20) |> cull() |> std/store:stripe(eggs)
