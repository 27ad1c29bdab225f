// The slices in a returned array own what they show.
import std/io

tor rows { n: i64 } -> [2][]const i64
rows -> [[n, n + 1], [n * 10]]

tor last { table: [2][]const i64 } -> i64
last -> table[1][0]

rows(n: 1): r |> last(table: r): n |> print.ln("{{ r[0][1]:d }} {{ r[1].len:d }} {{ n:d }}")
