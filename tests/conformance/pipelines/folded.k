// A pipeline folds like any other flow.
import std/io
import std/seq

[comptime] tor odd-squares { n: usize } -> source<usize>
odd-squares = std/seq:of(0..n) |> std/seq:where(i => i % 2 == 1) |> std/seq:select(i => i * i)

[comptime] tor digest { n: usize } -> usize
digest = odd-squares(n) |> std/seq:group-by(x => x % 10) |> std/seq:order-by(g => g.key) |> std/seq:zip(with: 1..9)
|> std/seq:select(p => p.left.key * p.right) |> std/seq:sum()

[comptime] digest(n: 10): total |> std/io:print.ln("{{ total:d }}")
