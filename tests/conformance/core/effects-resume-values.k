import std/io

tor build {} -> string
! part i64 -> string
! point -> { x: i64, y: i64 }
! list -> [2]i64
build = part(1): a |> part(2): b |> point(): { y } |> list(): l |> part(y + l[1]): c -> a ++ b ++ c

build(): text
! part n when n == 1 -> "one "
! part n when n == 2 -> "t" ++ "wo "
! part n -> if (n == 30) "thirty" else "other"
! point -> { x: 0, y: 10 }
! list -> [0, 20]
|> print.ln(text)
