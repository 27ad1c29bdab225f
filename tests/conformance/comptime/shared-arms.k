// A run may mix evaluated calls with others, and share its arms among them.
import std/io

[comptime] tor parse { digit: string }
| ok i64
| bad string
parse = if(digit.len == 1 and digit[0] >= '0' and digit[0] <= '9')
| then => ok digit[0] - '0'
| else => bad "not a digit: " ++ digit

[comptime] tor invert { n: i64 }
| ok i64
| bad string
invert = if(n == 0)
| then => bad "zero"
| else => ok 840 / n

tor show { n: i64 }
| ?bad string
show = print.ln("{{ n:d }}")

parse(digit: "7") |> invert() |> show()
| bad why |> print.ln(why)

parse(digit: "x") |> invert() |> show()
| bad why |> print.ln(why)

parse(digit: "0") |> invert() |> show()
| bad why |> print.ln(why)
