// An array cannot keep a source.
import std/seq

std/seq:of(0..3): s |> for([s, s])
! each _ |> _
