import std/io

tor f { b: bool } -> { x: i64 }
f -> if (b) { x: 1 } else { x: 2 }
tor g { b: bool } -> i64
g -> if (b) (1 + 2) * 3 else -1
tor h { b: bool } -> [1]i64
h -> if (b) [1] else [2]
tor k { b: bool } -> i64
k -> 1 + if (b) { 2 } else { 3 } * 2
f(b: false): p |> g(b: true): q |> h(b: true): r |> k(b: false): s |> std/io:print.ln("{{ p.x:d }} {{ q:d }} {{ r[0]:d }} {{ s:d }}")
