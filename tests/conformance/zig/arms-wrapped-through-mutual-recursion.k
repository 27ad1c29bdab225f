import std/io

tor left { n: i64, path: string }
! found string | stop i64 | go
! ?depth i64
| ?halted i64

tor right { n: i64, path: string }
! hit { path: string, n: i64 } -> bool

left = depth(n) |> if(n == 0)
| then |> found(path)
    | stop code => halted code
    | go |> _
| else |> right(n: n - 1, path: path ++ "l")
    ! hit h |> found(h.path ++ ".")
        | stop code => halted code + h.n
        | go -> true

right = for(0..2)
! each _ |> left(n, path: path ++ "r")
    ! found text |> hit(path: text, n): more |> if(more)
        | then => go
        | else => stop 0

capture { seen: 0 }
! as c |> left(n: 2, path: "")
    ! found text when c.seen == 2 |> print.ln("last {{ text:s }}") => stop 40
    ! found text |> print.ln(text) |> captured { seen: c.seen + 1 } => go
    ! depth d |> print.ln("depth {{ d:d }}")
    | halted code |> print.ln("halted {{ code:d }}")
