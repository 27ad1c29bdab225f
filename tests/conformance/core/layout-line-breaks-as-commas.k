import std/io

tor f {
    a: i64
    b: [2]i64
    c: ?i64
    d: { x: i64
         y: i64 } = { x: 1
                      y: -2 }
} -> { s: i64
       t: i64 }
f -> {
    s: a
       + b[0]
    t: d.y
}
f(a: 1,
  b: [2,
      3,],
): { s
     t } |> std/io:print.ln("{{ s:d }} {{ t:d }}")
