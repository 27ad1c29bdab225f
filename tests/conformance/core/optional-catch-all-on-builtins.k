import std/io

if(false)
| then |> std/io:print.ln("t")
|* |> std/io:print.ln("other")
for(0..1)
! each |> std/io:print.ln("e")
|? |> std/io:print.ln("done")
