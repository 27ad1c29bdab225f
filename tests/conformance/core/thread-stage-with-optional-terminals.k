import std/io

tor s { n: i64 }
| ok i64
| ?note
| ?!boom
s = if(n > 0) | then => ok n | else => note
tor show { v: i64 }
show = std/io:print.ln("{{ v:d }}")
s(n: 0) |> show()
| note |> std/io:print.ln("note")
s(n: 1) |> show()
|* |> std/io:print.ln("any")
s(n: 0) |> show()
|* |> std/io:print.ln("any")
