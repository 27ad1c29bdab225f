import std/io

tor a {} -> { p: { x: i64, y: string }, q: ?{ m: i64, n: i64 }, r: [2]{ u: i64, v: i64 } }
a -> { p: { x: 1, y: "y" }, q: { m: 2, n: 3 }, r: [{u: 1, v: 2}, {v: 4, u: 3}] }
tor b { z: { r: [2]{ v: i64, u: i64 }, q: ?{ n: i64, m: i64 }, p: { y: string, x: i64 } } }
b = std/io:print.ln("{{ z.p.x:d }} {{ z.p.y:s }} {{ z.q.?.m:d }} {{ z.r[1].u:d }}")
a() |> b()
