// A slice is a value: it stays as it was when its array is gone or has changed.
import std/io

tor around { n: i64 } -> []const i64
around -> [n - 1, n, n + 1]

tor rest { xs: []const i64 } -> []const i64
rest -> xs[1..]

tor tail-around { n: i64 }
| tail { xs: []const i64, n: i64 }
tail-around = around(n): xs |> rest(xs): ys => tail { xs: ys, n }

tor peek { xs: []const i64, label: string }
! look
peek = look() |> std/io:print.ln("{{ label:s }} {{ xs[0]:d }}")

tor shorter { xs: []const i64 }
| more
| one
shorter = if(xs.len > 1)
| then => more
| else => one

tail-around(n: 5)
| tail t |> rest(xs: [t.n, 9]): nine |> std/io:print.ln("{{ t.xs[1]:d }} {{ nine[0]:d }}")

capture { xs: [1, 2, 3], name: "a" }
! as c |> rest(xs: c.xs): before |> captured { xs[1]: 20 } |> std/io:print.ln("{{ before[0]:d }}")
    |> peek(xs: c.xs, label: c.name)
        ! look |> captured { xs[0]: 10, name: c.name ++ "b" }

rest(xs: [0, 0]): start |> capture { best: start }
! as c |> for(1..3)
    ! each i |> around(n: i as i64): xs |> rest(xs: [xs[0], xs[2]]): last |> captured { best: last }
| captured c |> std/io:print.ln("{{ c.best[0]:d }}")

#shrink shorter(xs: [1, 2, 3])
| more |> @shrink(xs: [shrink.xs[0] + shrink.xs[1]])
| one |> std/io:print.ln("{{ shrink.xs[0]:d }}")
