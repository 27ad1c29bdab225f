// The lines that `cargo bench -- printing` prints. The arguments are a kind of line and their number.
import std/args
import std/io
import std/panic
import std/string

tor lines { kind: string, n: usize }
lines = cond(kind)
| c k when k == "integers" |> for(0..n)
    ! each i |> print.ln("item {{ i:d }} squared is {{ i * i:d }}")
| c k when k == "columns" |> for(0..n)
    ! each i |> print.ln("{{ i:d:>8 }} {{ kind:s:<12 }}{{ i:x:0>6 }}")
| c _ |> for(0..n)
    ! each i |> print.ln("{{ i as f64 / 7.0:f }} is about {{ i as f64 / 7.0:f:.2 }}")

std/args:rest(): arguments |> std/string:from-page(text: arguments[1])
| ok s |> std/string:parse-int(s)
    | ok n |> lines(kind: arguments[0], n: @intCast(n))
    | err why |> std/panic:die(msg: why)
| err why |> std/panic:die(msg: why)
