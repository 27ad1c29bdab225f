import std/io

tor rep { s: string, n: i64 } -> usize
rep = if(n == 0) | then -> s.len | else -> rep(s: s[0..1] ++ "b", n: n - 1)
rep(s: "a", n: 3000000): r |> std/io:print.ln("{{ r:d }}")
