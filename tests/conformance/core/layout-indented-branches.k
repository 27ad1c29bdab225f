import std/io

tor f { n: i64 }
    | a i64
    ! e i64
    | b
f =
    e(n) => a n
f(n: 1)
    ! e v |> std/io:print.ln("{{ v:d }}")
    | a |>
        std/io:print.ln("a")
    | b
        |> std/io:print.ln("b")
