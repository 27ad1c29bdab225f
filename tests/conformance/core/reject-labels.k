tor step { n: i64 }
| more
| stop
step => stop
#a step(n: 1)
| more |> @b
| stop |> _
#a step(n: 1)
| more |> @a(m: 1)
| stop |> _
#a step(n: 1)
| more |> #a step(n: 2)
    | more |> _
    | stop |> _
| stop |> _
#a step(n: 1)
| more |> _
| stop |> _
|> @a
