// All arguments are evaluated before any parameter changes, and the stack does not grow.
import std/io

tor fib { a: u64, b: u64, n: u64 } -> u64
fib = if(n == 0)
| then -> a
| else -> fib(a: b, b: a +% b, n: n - 1)
tor down { n: u64, text: string }
| ended string
down = if(n == 0)
| then => ended text
| else |> down(n: n - 1, text: if (n == 2) text ++ "!" else text)
    | ended t => ended t

fib(a: 0, b: 1, n: 90): v |> print.ln("{{ v:d }}")
down(n: 20_000_000, text: "deep")
| ended t |> print.ln(t)
