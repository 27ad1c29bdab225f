// Observers run after the whole block, place by place, with the value that was written.
import std/io
import std/store

std/store(pair)
! a v |> std/io:print.ln("watch a {{ v:d }}")

std/store:new(pair) { a: 1[i64], b: 2[i64] }
! updated change |> std/io:print.ln("{{ change.old:d }} to {{ change.new:d }}")
! b _ |> std/io:print.ln("b sees a {{ pair.a:d }}") |> std/store:stored { pair.a: 100 }

std/store:stored { pair.b: 20, pair.a: 10 }
