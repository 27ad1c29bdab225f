import std/io

const { small: 200, half: 0.5, typed: 3[u8], table: [1, 2, 3], point: { x: 1, y: 2 }, size: 2 }

tor bytes { a: u8, b: i16, c: f32, d: f64 = half * small, e: [size]i64 = [7, 8] }
bytes = print.ln("{{ a:d }} {{ b:d }} {{ c:d }} {{ d:d }} {{ e[1]:d }}")

bytes(a: small, b: -small * 100, c: half)
print.ln("{{ typed + 1:d }} {{ table[2] + point.y:d }} {{ table.len:d }}")
