// A self call that is returned at once takes no stack in the fold either.
import std/io

[comptime] tor swap { n: i64, a: string, b: string } -> string
swap = if(n == 0)
| then -> a
| else -> swap(n: n - 1, a: b, b: a)

[comptime] tor seek { n: i64 }
| found i64
| none
seek = if(n == 150_000)
| then => found n
| else |> seek(n: n + 1)
    | found at => found at
    | none => none

[comptime] tor flip { n: i64 }
| heads
| tails
flip = if(n == 0)
| then => heads
| else |> flip(n: n - 1)
    | heads => tails
    | tails => heads

[comptime] tor idle { n: i64 }
idle = if(n > 0)
| then |> idle(n: n - 1)

idle(n: 120_000) |> swap(n: 120_001, a: "a", b: "b"): s |> seek(n: 0)
| found at |> print.ln("{{ s:s }} {{ at:d }}")
| none |> _

flip(n: 3)
| heads |> print.ln("heads")
| tails |> print.ln("tails")
