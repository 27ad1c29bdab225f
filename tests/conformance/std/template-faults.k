// Each malformed template is reported at its own call.
import std/io

tor one {} -> i64
one -> 1

tor show { n: i64, v: f64, maybe: ?i64 }
show = print.ln("{{ n:d")
    |> print.ln("{{ n:q }}")
    |> print.ln("{{ one():d }}")
    |> print.ln("{{ n:d:.2 }}")
    |> print.ln("{{ v:x }}")
    |> print.ln("{{ n:c }}")
    |> print.ln("{{ maybe:d }}")
    |> print.ln("{{ n + :d }}")
    |> print.ln("{{ :d }}")
    |> print.ln("{{ n:d:wide }}")
    |> print.ln("{% if n > 0 %}open")
    |> print.ln("{% endfor %}")
    |> print.ln("{% while n %}{% endwhile %}")
    |> print.ln("{% for i in 0..2 %}{% else %}{% endfor %}")
    |> std/io:print.blk {
        fine
        {{ n }}
    }
