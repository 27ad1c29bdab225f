// skip: macro (imports a file)
import std/io
import std/taps

tap(app*:row.*) |> print.ln("before the import")

import parts/shelf
[never-set] import parts/absent

tor drop-all {}
drop-all = _

tap(parts/shelf:count_all): n |> print.ln("private {{ n:d }}")
tap(parts/shelf:row*) |> print.ln("by the imported name")
tap(*:drop*) |> print.ln("dropped")

parts/shelf:row.get-all() |> drop-all()
