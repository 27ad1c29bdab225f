// skip: macro (rustc reports unknown names)
import std/io

tor give {} -> i64
! note i64
give -> 1
tor two {}
! seen i64
| done
two => done
give(): result
! note _ |> print.ln("{{ result:d }}")
two()
! seen v |> _
| done |> print.ln("{{ v:d }}")
two()
! seen w |> _
| done |> _
|> print.ln("{{ w:d }}")
capture { n: 0 }
! as cell |> _
| captured _ |> print.ln("{{ cell.n:d }}")
for(0..3, keep: i < 2)
! each i |> _
(give(): inner ! note _ |> _) |> print.ln("{{ inner:d }}")
