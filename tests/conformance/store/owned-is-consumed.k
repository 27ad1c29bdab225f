// The string that goes into an owned column is spent.
import std/io
import std/store
import std/string

std/store:new(notes, capacity: 3) { *std/string:String<instance!> }

std/string:from-page(text: "a")
| ok raw |> std/string:take(s: raw): text |> std/store:insert(notes) { text }
    |> std/io:print.ln("{{ text:S }}")
| err why |> std/io:print.ln(why)
