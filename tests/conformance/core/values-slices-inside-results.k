import std/io

tor make { n: i64 }
| ok { xs: []const i64, name: string, more: ?[]const string }
| none
make = if(n > 0)
| then => ok { xs: [n, n + 1], name: "n", more: ["a" ++ "b"] }
| else => none
tor pass { n: i64 } -> []const i64
pass = make(n)
| ok r -> if (r.more == null) r.xs else r.xs[1..]
| none -> []
tor twice { n: i64 } -> []const i64
twice -> pass(n)
twice(n: 4): a |> twice(n: 0): b |> make(n: 1)
| ok { more } |> std/io:print.ln("{{ a[0]:d }} {{ b.len:d }} {{ more.?[0]:s }}")
| none |> _
