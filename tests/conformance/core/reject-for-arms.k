import std/io

for(0..1)
| done |> print.ln("x")
for(0..1)
! each _ |> _
! reverse-each _ |> _
capture { n: 0 }
! as _ |> _
| captured _ |> _
for(5)
! each _ |> _
