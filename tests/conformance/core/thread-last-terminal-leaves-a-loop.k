import std/io

tor s { n: i64 }
| ok i64
| bad
s = if(n > 1) | then => ok n | else => bad
tor f {}
| ok i64
| none
f = for(0..5)
! each i |> s(n: i as i64) |> s()
    | bad |> _
=> none
f() | ok v |> std/io:print.ln("{{ v:d }}") | none |> _
