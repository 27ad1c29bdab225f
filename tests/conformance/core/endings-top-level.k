import std/io

for(0..5)
! each i when i == 2 -> i
! each i |> print.ln("{{ i:d }}")
| done |> print.ln("not reached")
|> print.ln("nor this")
print.ln("the next statement runs")
