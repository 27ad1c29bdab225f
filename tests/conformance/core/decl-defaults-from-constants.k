import std/io

const { origin: { x: 1, y: 2 }, name: "n" ++ "m", xs: [1, 2, 3], big: [7; 100000] }
tor f { p: { y: i64, x: i64 } = origin, s: string = name, v: []const i64 = xs, w: []const i64 = [4], o: ?i64 = 3 }
f = std/io:print.ln("{{ p.x:d }} {{ s:s }} {{ v[2]:d }} {{ w[0]:d }} {{ o.?:d }} {{ big[99]:d }}")
f()
