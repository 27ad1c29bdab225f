// An omitted effect makes no transition and stays absent. A pulse that every guard refuses makes one.
import std/io

tor count { to: usize }
! tick usize
! ?note string
! ?ask usize -> bool
count = for(0..to)
! each i |> tick(i) |> note("n")
| done |> print.ln("note {{ note:any }}, ask {{ ask:any }}")

tor keep { n: usize }
keep = _

count -> *
! Transition t |> print.ln("{{ t.branch:s }} to '{{ t.destination:s }}'")
! ask n |> print.ln("asked {{ n:d }}")

count(to: 2)
! tick n when n > 0 |> keep(n)

count(to: 1)
! tick _ |> _
!* |> keep(n: 0)
