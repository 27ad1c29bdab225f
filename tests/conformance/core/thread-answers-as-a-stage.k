import std/io

tor show { v: i64 }
show = std/io:print.ln("{{ v:d }}")
tor f {}
! ask | yes i64 | no
f = ask() |> show()
| no |> std/io:print.ln("no")
f()
! ask => yes 4
