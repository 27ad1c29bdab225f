import std/io

tor for { n: i64 }
for = std/io:print.ln("mine {{ n:d }}")
tor main {}
main = for(n: 1)
main()
