import std/io

tor a.b {}
a.b = std/io:print.ln("1")
tor a-b {}
a-b = std/io:print.ln("2")
tor t {}
! x-y
! xY
| a-b
| aB
| a1
| a-1
t = x-y() |> xY() => aB
a.b() |> a-b() |> t()
! x-y |> std/io:print.ln("3")
! xY |> std/io:print.ln("4")
| a-b |> _
| aB |> std/io:print.ln("5")
| a1 |> _
| a-1 |> _
