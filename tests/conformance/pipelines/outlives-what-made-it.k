// A returned source keeps the arrays and the text that it was made from.
import std/io
import std/seq

tor letters { word: string }
! letter u8
letters = for(word)
! each b |> letter(b)

tor doubled { word: string } -> source<u8>
doubled -> source letters(word: word ++ word)

tor above { xs: []const i64, floor: i64 } -> source<i64>
above = std/seq:where(from: xs, x => x > floor)

tor near { n: i64 } -> source<i64>
near = above(xs: [n - 1, n, n + 1], floor: n - 1)

tor named { prefix: string } -> source<string>
named = std/seq:of(["a", "b"]) |> std/seq:select(s => prefix ++ s)

doubled(word: "ab") |> std/seq:count(): n |> std/io:print.ln("{{ n:d }}")
near(n: 10): s |> near(n: 20): t |> std/seq:concat(from: s, with: t) |> std/seq:sum(): total |> std/io:print.ln("{{ total:d }}")
doubled(word: "q") |> std/seq:count(): n |> named(prefix: "x" ++ (if (n == 2) "y" else "z")): names |> for(names)
! each name |> std/io:print.ln(name)
