import std/io

tor inc { n: i64 } -> i64
inc -> n + 1
tor twice { n: i64 } -> i64
twice = inc(n) |> inc()
tor pick { n: i64 } -> i64
pick = if(n > 0)
| then |> twice(n)
| else -> inc(n: -n)
tor ask {} -> i64
! value i64 -> i64
ask = value(20)

pick(n: 1): a |> pick(n: -5): b |> print.ln("{{ a:d }} {{ b:d }}")
ask(): c
! value v |> twice(n: v)
|> print.ln("{{ c:d }}")
