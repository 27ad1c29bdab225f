// A `with` that no tor feeds is stepped through, so it may be as good as endless.
import std/io
import std/seq

std/seq:of(0..4000000000) |> std/seq:where(i => i % 3 == 0) |> std/seq:skip(n: 1) |> std/seq:select(i => i * i): squares
|> std/seq:zip(from: ["a", "b", "c"], with: squares): pairs |> for(pairs)
! each p |> std/io:print.ln("{{ p.left:s }}{{ p.right:d }}")

std/seq:of(1..4) |> std/seq:select-many(i => 0..i): stairs
|> std/seq:concat(from: stairs, with: 7..9) |> std/seq:take(n: 7) |> std/seq:enumerate(): numbered
|> std/seq:zip(from: 10..99, with: numbered): pairs |> for(pairs)
! each p |> std/io:print.ln("{{ p.left:d }} {{ p.right.index:d }} {{ p.right.item:d }}")

std/seq:of(["x", "y", "x", "z"]) |> std/seq:distinct() |> std/seq:reverse(): letters
|> std/seq:zip(from: 0..2, with: letters): inner
|> std/seq:zip(from: letters, with: inner): pairs |> for(pairs)
! each p |> std/io:print.ln("{{ p.left:s }}{{ p.right.left:d }}{{ p.right.right:s }}")

std/seq:join(from: [1, 2], with: [2, 1, 2], left: a => a, right: b => b) |> std/seq:select(p => p.left * 10 + p.right): joined
|> std/seq:zip(from: 0..9, with: joined) |> std/seq:select(p => p.right) |> std/seq:sum(): total |> std/io:print.ln("{{ total:d }}")
