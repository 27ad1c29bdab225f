// `_` stands only between digits, the ends of `i64` fit, and a separator may be long or empty.
import std/io
import std/string

tor parse { text: string }
parse = std/string:from-page(text)
| ok s |> std/string:parse-int(s)
    | ok n |> print("{{ n:d }} ")
    | err _ |> print("no ")
| err why |> print.ln(why)

std/string:split(s: "-9223372036854775808, 9223372036854775808, _1, 1_, -_1, _-1, -, 0_0_7, 1.0, 0x1", sep: ", ")
! piece p |> parse(text: p)
| done n |> print.ln("({{ n:d }})")

for([",", ""])
! each sep |> std/string:split(s: sep ++ sep, sep)
    ! piece p |> print("<{{ p:s }}>")
    | done n |> print.ln("{{ n:d }}")
