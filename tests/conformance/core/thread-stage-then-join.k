import std/io

tor half { n: i64 }
| even i64
| odd
half = if(n % 2 == 0)
| then => even n / 2
| else => odd
tor show { n: i64 }
show = print.ln("{{ n:d }}")

for([8, 6, 5])
! each n |> half(n) |> half() |> show()
    | odd |> print.ln("odd")
    |> print.ln("join")
