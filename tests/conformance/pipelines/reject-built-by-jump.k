// Nor through a jump.
import std/seq

tor peek { from: source<usize> }
| more
| empty
peek = std/seq:any(from, _ => true): some |> if(some)
| then => more
| else => empty

#again peek(from: 0..3)
| more |> std/seq:skip(from: again.from, n: 1): rest |> @again(from: rest)
| empty |> _
