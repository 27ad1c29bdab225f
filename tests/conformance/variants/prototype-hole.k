// skip: release macro (a release build refuses a prototype, and its warnings are errors there)
[prototype]
import std/io

tor fetch { id: i64 }
| found i64
| missing
fetch = if(id > 0)
| then => found id
| else => missing

for([1, 0])
! each id |> fetch(id)
    | found n |> print.ln("found {{ n:d }}")
    | stale |> not-written-yet(x)
