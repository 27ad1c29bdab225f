import std/io

tor sum { items: []const i64 } -> i64
sum = if(items.len == 0)
| then -> 0
| else |> sum(items: items[1..]): rest -> items[0] + rest
tor tail { items: []i64 } -> []i64
tail -> items[1..]
tor local { n: i64 } -> []i64
local -> [n, n + 1, n + 2]
tor points { all: []{ x: i64, name: string } }
points = for(all)
! each { x, name } |> print.ln("{{ name:s }} {{ x:d }}")

sum(items: [3]i64{ 1, 2, 3 }): a |> sum(items: &[_]i64{ 4, 5 }): b |> sum(items: .{ 6, 7 }): c |> sum(items: []): d |> print.ln("{{ a:d }} {{ b:d }} {{ c:d }} {{ d:d }}")
local(n: 10): made |> tail(items: made): rest |> print.ln("{{ rest[0]:d }} {{ rest.len:d }} {{ made[0..1].len:d }}")
points(all: [.{ .x = 1, .name = "a" }, { name: "b", x: 2 }])
