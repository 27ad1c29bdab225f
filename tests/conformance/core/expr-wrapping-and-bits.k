import std/io

tor bits { a: u8, b: i8, c: u64 }
bits = print.ln("{{ a +% 100:d }} {{ a *% 2:d }} {{ 0 -% a:d }} {{ b -% 100:d }} {{ ~a:d }} {{ b >> 2:d }} {{ a >> 2:d }} {{ a << 1:d }} {{ a ^ 255:d }} {{ c << a / 4:d }}")
|> print.ln("{{ @as(u8, @truncate(c + 511)):d }} {{ @abs(b):d }} {{ @mod(b, 7):d }} {{ @divFloor(b, 7):d }} {{ @divExact(a, 8):d }} {{ @mod(b, -7):d }}")

bits(a: 200, b: -128, c: 1)
