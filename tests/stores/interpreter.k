// Runs a script of actions on the store `rows`, and logs what each one sees. `Action` in `main.rs` has the verbs.
import std/store
import std/grid

std/store:new(rows, capacity: 48) { id: usize, key: i32 }
std/grid:new(issued, size: 1000) { handle: 0[i64] }
std/grid:new(script, size: 1000) { verb: 0[i64], pick: 0[usize], key: 0[i64] }
std/store:new(count) { issued: usize, written: usize, played: usize }
std/store:new(log, capacity: 100000) { i64 }

pub tor run { actions: []const [3]i64 }
! entry i64

run = for(0..actions.len)
! each i |> std/grid:stored { script[i].verb: actions[i][0], script[i].pick: actions[i][1] as usize, script[i].key: actions[i][2] }
|> std/store:stored { count.written: actions.len } |> play(actions: actions.len) |> walk(each: 0) |> std/store:query(log)
! query value |> entry(value)

tor note { id: usize }
note = std/store:insert(log) { id as i64 }

tor missed {}
missed = std/store:insert(log) { -1 }

tor play { actions: usize }
play = for(0..actions, keep: count.played < count.written)
! each _ |> std/store:stored { count.played: count.played + 1 }
    |> act(verb: script[count.played - 1].verb, pick: script[count.played - 1].pick, key: script[count.played - 1].key)

tor act { verb: i64, pick: usize, key: i64 }
act = cond(verb)
| c v when v == 0 |> add(key: key as i32)
| c v when v == 1 |> remove(handle: issued[pick % @max(count.issued, 1)].handle)
| c v when v == 2 |> rekey(id: pick % @max(count.issued, 1), key: key as i32)
| c v when v == 3 |> first(key)
| c v when v == 4 |> members(key: key as i32)
| c v when v == 5 |> drop-low(below: key as i32)
| c v when v == 6 |> std/store:clear(rows)
| c _ |> walk(each: pick)

tor add { key: i32 }
add = std/store:insert(rows) { id: count.issued, key }
| row h |> std/grid:stored { issued[count.issued].handle: h } |> std/store:stored { count.issued: count.issued + 1 }
| full |> missed()

tor remove { handle: i64 }
remove = std/store:take(rows[handle])
| item row |> note(id: row.id)
| empty |> missed()

tor rekey { id: usize, key: i32 }
rekey = std/store:query(rows)
! first r when r.id == id |> std/store:stored { rows[issued[id].handle].key: key }
| none |> missed()

tor first { key: i64 }
first = std/store:query(rows)
! first r when r.key == key |> note(id: r.id)
| none |> missed()

tor members { key: i32 }
members = std/store:query(rows)
! query r when key == r.key |> note(id: r.id)

tor drop-low { below: i32 }
drop-low = std/store:query(rows)
! query r when r.key < below |> note(id: r.id) |> std/store:take(rows[r])
    | item _ |> _

tor walk { each: usize }
walk = std/store:query(rows)
! query { [row]r, [ordinal]n } |> note(id: n) |> play(actions: each) |> note(id: r.id)
