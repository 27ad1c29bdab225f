// Nor through the result of a recursive call.
import std/seq

tor deep { n: usize } -> source<usize>
deep = if(n == 0)
| then -> 0..3
| else |> deep(n: n - 1) |> std/seq:select(x => x + 1)

deep(n: 2) |> std/seq:count()
