// The three readers share one position. A line loses one `\r`, and only before a `\n`.
import std/io

std/io:readln()
| line first |> print.ln("first <{{ first:s }}>")
| eof |> print.ln("eof")
| failed why |> print.ln(why)

std/io:read-lines()
! line l when l == "pair" |> std/io:readln()
    | line second |> print.ln("paired with <{{ second:s }}>")
    | eof |> print.ln("eof")
    | failed why |> print.ln(why)
! line l |> print.ln("{{ l.len:d }} bytes")
| done n |> print.ln("{{ n:d }} lines")
| failed why |> print.ln(why)

std/io:read-stdin()
| ok rest |> print.ln(rest)
| eof |> print.ln("nothing left")
| failed why |> print.ln(why)
