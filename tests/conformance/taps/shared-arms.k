// Each call of a run makes its own transitions, though the arms stand once.
import std/io

tor open { n: i64 }
| ok i64
| bad string
open = if(n < 0)
| then => bad "closed"
| else => ok n

tor read { n: i64 }
| ok i64
| bad string
read = if(n == 0)
| then => bad "empty"
| else => ok n

tor warn { why: string }
warn = _

tor load { n: i64 }
| ok i64
| bad string
load = open(n) |> read()
| bad why |> warn(why) => bad why

* -> *
| Audit a when a.source != "main:warn" |> print.ln("{{ a.source:s }} {{ a.branch:s }} [{{ a.payload:s }}] {{ a.destination:s }}")

for([-1, 0, 3])
! each n |> load(n)
    | ok _ |> _
    | bad _ |> _
