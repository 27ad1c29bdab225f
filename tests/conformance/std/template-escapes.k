// An escaped brace opens nothing, a literal in a hole may hold a colon, and widths count bytes.
import std/io

tor show { word: string, at: { max-len: i64 } }
show = print.ln("\x7b{ word:s }} {\x25 if %} {} {0} %s \\ }}")
    |> print.ln("{{ word == \"a:b\":any }} {{ word[1] == ':':any }} {{ at.max-len-1:d }}")
    |> print.ln("[{{ \"é\":s:·>4 }}][{{ word:s::^6 }}][{{ word:s: <4 }}]")
    |> print.ln("{{% if word.len > 0 %}full{% endif %}}")
    |> print("")

show(word: "a:b", at: { max-len: 9 })
