import std/io

tor f { n: i64 } -> { a: i64, b: i64 }
f -> {a:n,b:n}
tor g { a:i64 }->i64
g->a
f(n:1):r|>g(a:r.a):x|>std/io:print.ln("{{ x:d }}")
