// `read`, `.data` and `snapshot` keep the text of their moment, and a string can be appended to itself.
import std/io
import std/string

tor edit { s: *std/string:String<instance> }
edit = std/string:read(s): before |> std/string:snapshot(s)
| ok copy |> std/string:append(s, text: s.data)
    | ok |> print.ln("{{ before:s }} {{ copy:S }} {{ s:S }}") |> std/string:pop-char(s) |> print.ln(s.data)
        |> std/string:clear(s) |> std/string:pop-char(s) |> print.ln("<{{ s:S:3 }}> {{ before:s }}")
    | err why |> print.ln(why)
| err why |> print.ln(why)

std/string:from-page(text: "né")
| ok seed |> std/string:take(s: seed): s |> edit(s) |> std/string:append-char(s, ch: 200)
    | ok |> print.ln("appended")
    | err why |> print.ln(why)
| err why |> print.ln(why)

std/string:from-page(text: "né")
| ok s |> std/string:substring(s, start: 0, end: 2)
    | ok part |> print.ln(part.data)
    | err why |> print.ln(why)
| err why |> print.ln(why)

std/string:from-int(n: -42)
| ok s |> std/string:contains(s, needle: "-4")
    | yes |> print.ln(s.data)
    | no |> print.ln("no")
| err why |> print.ln(why)
