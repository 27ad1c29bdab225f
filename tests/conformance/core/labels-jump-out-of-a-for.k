import std/io

tor s { n: i64 }
| go
s => go
#a s(n: 0)
| go |> #b s(n: a.n)
    | go |> for(0..3)
        ! each i when b.n < 2 and i == 1 |> @b(n: b.n + 1)
        ! each i when a.n < 3 and i == 2 |> @a(n: a.n + 2)
        | done |> std/io:print.ln("{{ a.n:d }} {{ b.n:d }}")
