import std/io

tor f {} -> string
f -> "a\q"
tor g {} -> i64
g -> 1 § 2
f(): s |> g(): n |> std/io:print.ln(s) |> nope()
tor h {} -> i64
h -> true
