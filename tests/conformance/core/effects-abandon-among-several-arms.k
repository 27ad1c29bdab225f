import std/io

tor g {}
! e i64
g = e(1) |> e(2)
tor f {}
| ?hit i64
f = g()
! e v |> std/io:print.ln("a{{ v:d }}")
! e v |> if(v == 1) | then => hit v
! e v |> std/io:print.ln("c{{ v:d }}")
f()
|* |> std/io:print.ln("caught")
