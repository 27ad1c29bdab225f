import std/io

tor f { a: i8, x: f32 }
f = std/io:print.ln("{{ @abs(a):d }} {{ @abs(-5):d }} {{ @abs(x):f }} {{ @abs(-2.5):f }} {{ @min(1, 2.5):f }}")
f(a: -128, x: -1.5)
tor g {} -> i64
g -> @intCast(@abs(-5))
