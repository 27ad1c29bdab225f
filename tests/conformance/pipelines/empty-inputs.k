// What each operator gives for no elements.
import std/io
import std/seq

tor loud {}
! item i64
loud = std/io:print.ln("started") |> item(1)

std/seq:take(from: source loud(), n: 0): nothing
|> std/seq:sum(from: nothing): total
|> std/seq:count(from: nothing): n
|> std/seq:any(from: nothing, _ => true): some
|> std/seq:all(from: nothing, _ => false): every
|> std/seq:group-by(from: nothing, x => x) |> std/seq:count(): groups
|> std/seq:order-by(from: nothing, x => -x) |> std/seq:reverse() |> std/seq:distinct() |> std/seq:count(): sorted
|> std/seq:join(from: [1], with: nothing, left: a => a, right: b => b) |> std/seq:count(): joined
|> std/io:print.ln("{{ total:d }} {{ n:d }} {{ some:any }} {{ every:any }} {{ groups:d }} {{ sorted:d }} {{ joined:d }}")
|> std/seq:last(from: nothing)
    | found _ |> std/io:print.ln("found")
    | none |> std/io:print.ln("none")
