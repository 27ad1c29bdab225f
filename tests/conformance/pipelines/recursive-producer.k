// A tor may run a source of itself, and a reader may stop all its levels at once.
import std/io
import std/seq

tor ruler { n: i64 }
! mark i64
ruler = if(n > 0)
| then |> std/seq:concat(from: source ruler(n: n - 1), with: [n]) |> std/seq:concat(with: source ruler(n: n - 1)): marks |> for(marks)
    ! each m |> mark(m)

std/seq:take(from: source ruler(n: 40), n: 8): marks |> for(marks)
! each m |> std/io:print.ln("{{ m:d }}")
