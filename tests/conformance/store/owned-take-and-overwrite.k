// `item` hands a string back, a write replaces one, and a read borrows.
import std/io
import std/store
import std/string
import std/panic

std/store:new(notes, capacity: 3) { text: *std/string:String<instance!>, rank: i64 }
! inserted { text } |> std/io:print.ln("+{{ text:S }}")

tor make { text: string } -> *std/string:String<instance!>
make = std/string:from-page(text)
| ok raw -> std/string:take(s: raw)
| err why |> std/panic:die(msg: why)

make(text: "a"): a |> std/store:insert(notes) { text: a, rank: 1 }
make(text: "b"): b |> std/store:insert(notes) { text: b, rank: 2 }

std/store:query(notes)
! query n when n.rank == 2 |> make(text: "c"): c |> std/store:stored { n.text: c } |> std/string:append(s: n.text, text: "!")
    | ok |> std/io:print.ln("{{ n.text:S }}")
    | err why |> std/io:print.ln(why)

std/store:query(notes)
! first n when n.rank == 1 |> std/store:take(notes[n])
    | item row |> std/store:insert(notes) { text: row.text, rank: 3 }
| none |> _

std/store:query(notes)
! query n |> std/store:take(notes[n])
    | item row |> std/io:print.ln("{{ row.text:S }} {{ row.rank:d }}")
