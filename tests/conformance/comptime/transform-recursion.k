// Fragments are values of walked code, and the code that a transform gives may call transforms.
import std/io
import std/comptime

[comptime] tor power { expr: Expression, n: i64 } -> Expression
power = if(n == 0)
| then -> quote(1)
| else |> power(expr, n: n - 1): rest -> quote($expr * $rest)

[comptime] tor countdown { n: i64 } -> Source
countdown = if(n == 0)
| then -> quote { print.ln("go") }
| else -> quote { print.ln("{{ $n:d }}") |> countdown(n: $n - 1) }

[comptime] tor derive { expr: Expression } -> Expression
derive = std/comptime:inspect(expr)
| int _ -> quote(0)
| name n -> if (n == "x") quote(1) else quote(0)
| binary { op, left, right } when op == "+" |> derive(left): l |> derive(right): r -> quote($l + $r)
| binary { op, left, right } when op == "*" |> derive(left): l |> derive(right): r -> quote($l * $right + $left * $r)
| binary { op } |> std/comptime:error(message: "cannot derive " ++ op)
| other |> std/comptime:error(message: "cannot derive " ++ expr.text)

[comptime] tor text-of-cube { expr: Expression } -> string
text-of-cube = power(expr, n: 2): p -> p.text

tor at { x: i64 }
at = power(x + 1, n: 3): p |> derive(x * x * 3 + (x + 7)): d |> print.ln("{{ p:d }} {{ d:d }}")

at(x: 4)
countdown(n: 2)
text-of-cube(a  +  b): t |> print.ln(t)
