import std/io

tor f { n: i64 }
! e { n: i64 }
| one { n: i64 }
f = e(n) |> e(n: 2) |> e({ n: 3 }) => one { n }
f(n: 1)
! e { n } |> std/io:print.ln("{{ n:d }}")
| one r |> std/io:print.ln("{{ r.n:d }}")
