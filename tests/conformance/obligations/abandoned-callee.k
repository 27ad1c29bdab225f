// An abandoned callee discharges what it owes at that fire, innermost first, and then the caller does.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor inner {}
! lap i64
inner = rent(size: 3): _ |> lap(1) |> lap(2) |> std/io:print.ln("not reached")

tor outer {}
! lap i64
outer = rent(size: 2): _ |> inner()
! lap n |> lap(n)

tor session {}
| tired i64
| fresh
session = rent(size: 1): _ |> outer()
    ! lap n when n == 2 |> rent(size: 4): _ => tired n
=> fresh

session()
| tired n |> std/io:print.ln("tired {{ n:d }}")
| fresh |> _
