// A list grows and shrinks at its end, and a miss is an outcome.
import std/io
import std/list

tor drain { xs: *std/list:List_i64<list> }
drain = #next std/list:pop(xs)
| item v |> print("{{ v:d }} ") |> @next
| empty |> print.ln("empty")

std/list:new(i64)
| list xs |> for(0..4)
    ! each i |> std/list:push(xs, v: i as i64 * 10)
    | done |> std/list:len(xs): n |> std/list:get(xs, i: n)
        | item v |> print.ln("{{ v:d }}")
        | out-of-bounds |> print.ln("no item {{ n:d }}") |> drain(xs)
| err why |> print.ln(why)

std/list:new-i64()
| list xs |> drain(xs)
| err why |> print.ln(why)
