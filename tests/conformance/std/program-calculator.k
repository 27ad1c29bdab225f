// A calculator: one expression in reverse Polish notation on each line.
import std/io
import std/list
import std/string

tor number { text: string }
| ok i64
| bad

number = std/string:from-page(text)
| ok s |> std/string:parse-int(s)
    | ok n => ok n
    | err _ => bad
| err _ => bad

tor apply { xs: *std/list:List_i64<list>, op: string }
| ok
| fault string

apply = std/list:pop(xs)
| empty => fault "too few operands"
| item b |> std/list:pop(xs)
    | empty => fault "too few operands"
    | item a when op == "+" |> std/list:push(xs, v: a + b) => ok
    | item a when op == "-" |> std/list:push(xs, v: a - b) => ok
    | item a when op == "*" |> std/list:push(xs, v: a * b) => ok
    | item _ when op == "/" and b == 0 => fault "division by zero"
    | item a when op == "/" |> std/list:push(xs, v: a / b) => ok
    | item _ => fault "unknown operator " ++ op

tor evaluate { line: string }
| value i64
| fault string

evaluate = std/list:new(i64)
| err why => fault why
| list xs |> std/string:split(s: line, sep: " ")
    ! piece word when word.len > 0 |> number(text: word)
        | ok v |> std/list:push(xs, v)
        | bad |> apply(xs, op: word)
            | ok |> _
            | fault why => fault why
    | done _ |> std/list:len(xs): depth |> std/list:pop(xs)
        | item v when depth == 1 => value v
        | item _ => fault "operands left over"
        | empty => fault "nothing to do"

#next std/io:readln()
| line l |> evaluate(line: l)
    | value v |> print.ln("{{ l:s:<16 }}= {{ v:d }}") |> @next
    | fault why |> print.ln("{{ l:s:<16 }}! {{ why:s }}") |> @next
| eof |> print.ln("bye")
| failed why |> eprint.ln(why)
