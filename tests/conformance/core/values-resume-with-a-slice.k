import std/io

tor ask {} -> i64
! want i64 -> []const i64
ask = want(2): xs -> xs[0] + xs[1]
ask(): r
! want n -> [n, n * 3]
|> std/io:print.ln("{{ r:d }}")
