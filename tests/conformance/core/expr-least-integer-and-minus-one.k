import std/io

tor f { a: i64, b: i64 }
f = std/io:print.ln("{{ a % b:d }} {{ @mod(a, b):d }} {{ a *% b:d }}")
f(a: -9223372036854775808, b: -1)
