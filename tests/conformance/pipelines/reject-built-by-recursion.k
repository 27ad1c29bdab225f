// A source cannot be built from itself through recursion.
import std/seq

tor sieve { from: source<usize>, p: usize } -> usize
sieve = if(p > 7)
| then |> std/seq:count(from)
| else |> std/seq:where(from, x => x % p != 0): rest |> sieve(from: rest, p: p + 1)

sieve(from: 2..50, p: 2)
