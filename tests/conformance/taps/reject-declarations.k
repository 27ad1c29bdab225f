import std/io
import std/taps

tor scan {}
! row i64
| done
scan = row(1) => done

[opaque] tor hidden {}
hidden = _

tap(scan)

tap(hidden) |> print.ln("x")

tap(absent) |> print.ln("x")

[comptime] tap(scan) |> print.ln("x")

tap(scan)
| missing |> print.ln("x")
| row _ |> print.ln("x")
! done |> print.ln("x")

tap(sc*): v |> print.ln("x")

tap(scan)
! row _ => done
| done -> 1
