import std/io

tor force { n: ?i64 }
force = print.ln("{{ n.?:d }}")
force(n: 1) |> force()
