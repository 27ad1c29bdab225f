import std/io

print.ln("first")
late(n: side): area |> print.ln("{{ area:d }} {{ unit:s }}")
late -> n * twice
tor late { n: i64 } -> i64
const { twice: side * 2, side: 4, unit: "c" ++ "m" }
