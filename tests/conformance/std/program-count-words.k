// Counts the words of the input, and lists them in the order of their first use.
import std/io
import std/string
import std/string-map

tor words { text: string }
! word string

words = std/string:from-page(text: "")
| ok empty |> std/string:take(s: empty): current
    |> for(text ++ " ")
        ! each c when c >= 'a' and c <= 'z' |> add(s: current, ch: c)
        ! each c when c >= 'A' and c <= 'Z' |> add(s: current, ch: c + 32)
        ! each _ when current.data.len > 0 |> word(current.data) |> std/string:clear(s: current)
| err why |> eprint.ln(why)

tor add { s: *std/string:String<instance>, ch: u8 }
add = std/string:append-char(s, ch)
| ok |> _
| err why |> eprint.ln(why)

tor tally { m: *std/string-map:Map_string_i64<map>, order: *std/string:String<instance>, k: string }
tally = std/string-map:get(m, k)
| value n |> std/string-map:set(m, k, v: n + 1)
| missing |> std/string-map:set(m, k, v: 1) |> std/string:append(s: order, text: k ++ " ")
    | ok |> _
    | err why |> eprint.ln(why)

tor report { m: *std/string-map:Map_string_i64<map>, order: string }
report = std/string:split(s: order, sep: " ")
! piece k |> std/string-map:get(m, k)
    | value n when n > 1 |> print.ln("{{ k:s:.<10 }}{{ n:d:>3 }} {% for _ in 0..n %}#{% endfor %}")
    | value _ |> _
    | missing |> _
| done _ |> std/string-map:count(m): distinct |> print.ln("{{ distinct:d }} distinct")

std/string-map:new()
| map m |> std/string:from-page(text: "")
    | ok empty |> std/string:take(s: empty): order |> std/io:read-lines()
        ! line l |> words(text: l)
            ! word k |> tally(m, order, k)
        | done n |> print.ln("{{ n:d }} lines") |> report(m, order: order.data)
        | failed why |> eprint.ln(why)
    | err why |> eprint.ln(why)
| err why |> eprint.ln(why)
