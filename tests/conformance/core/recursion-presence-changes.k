import std/io

tor r { n: i64 }
! ?a i64
r = if(a)
    | then |> a(n)
    | else |> std/io:print.ln("absent {{ n:d }}")
|> if(n > 0)
    | then |> if(n % 2 == 0)
        | then |> r(n: n - 1)
        | else |> r(n: n - 1)
            ! a v |> std/io:print.ln("inner {{ v:d }}")
r(n: 3)
