import std/io

tor f {}
| ?a
f => a
f()
|* when false |> std/io:print.ln("x")
|> std/io:print.ln("y")
