// Input that is not UTF-8 ends in `failed`, after the lines before it, and what follows can still be read.
import std/io

std/io:read-lines()
! line l |> print.ln(l)
| done n |> print.ln("{{ n:d }} lines")
| failed why |> print.ln(why)

std/io:read-stdin()
| ok rest |> print(rest)
| eof |> print.ln("nothing left")
| failed why |> print.ln(why)
