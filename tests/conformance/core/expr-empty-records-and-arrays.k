import std/io

tor e { r: {}, a: [0]i64, s: []const i64 } -> usize
e -> a.len + s.len
e(r: {}, a: [], s: []): n |> std/io:print.ln("{{ n:d }}") |> capture {}
! as c |> std/io:print.ln("in")
