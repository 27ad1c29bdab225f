import std/io

tor turn { a: i64, b: i64, left: i64, name: string = "spin" }
| more
| stop
turn = if(left > 0)
| then => more
| else => stop

#go turn(a: 1, b: 2, left: 3)
| more |> print.ln("{{ go.name:s }} {{ go.a:d }} {{ go.b:d }}") |> @go(a: go.b, b: go.a, left: go.left - 1)
| stop |> print.ln("{{ go.a:d }}")
|> print.ln("after")

capture { tries: 0 }
! as t |> #retry turn(a: 0, b: 0, left: 1)
    | more when t.tries < 3 |> captured { tries: t.tries + 1 } |> @retry
    | more |> print.ln("{{ t.tries:d }}")
    | stop |> _
