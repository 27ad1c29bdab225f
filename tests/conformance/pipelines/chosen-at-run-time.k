// Which operators make a source may depend on a value, in an expression, in a result and in a terminal.
import std/io
import std/seq

tor pick { kind: i64, n: usize } -> source<usize>
pick = cond(kind)
| c k when k == 0 -> 0..n
| c k when k == 1 |> std/seq:of(0..n) |> std/seq:select(i => i * 10)
| c _ |> std/seq:of([7[usize], 8]) |> std/seq:reverse()

tor split { n: usize }
| some source<usize>
| empty
split = if(n == 0)
| then => empty
| else |> pick(kind: 1, n): tens => some tens

for(0..3)
! each kind |> pick(kind: kind as i64, n: 4) |> std/seq:sum(): total |> std/io:print.ln("{{ total:d }}")

split(n: 3)
| some s |> std/seq:count(from: s): n |> std/seq:of(0..2): low |> std/seq:sum(from: if (n > 5) low else s): total
    |> std/io:print.ln("{{ n:d }} {{ total:d }}")
| empty |> std/io:print.ln("empty")
