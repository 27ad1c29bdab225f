import std/io

tor start {} -> i64
start -> 1
tor grow { n: i64 } -> i64
grow -> n * 3
tor show { n: i64 }
show = print.ln("{{ n:d }}")

start(): n |> grow(n) |> grow(n) |> show(n)
start(): n |> grow(n): other |> show(n)
print.ln("not first") |> start(): n |> grow(n) |> show(n)
