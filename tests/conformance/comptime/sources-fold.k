// The operators of `std/seq` are answered by the compiler.
import std/io
import std/seq

tor digits { n: i64 }
! digit i64
digits = if(n > 0)
| then |> digit(n % 10) |> digits(n: n / 10)
    ! digit d |> digit(d)

[comptime] tor odd-sum { n: i64 } -> i64
odd-sum = cond(source digits(n))
| c all |> std/seq:where(from: all, d => d % 2 == 1) |> std/seq:distinct() |> std/seq:sum()

odd-sum(n: 9273391): s |> print.ln("{{ s:d }}")
