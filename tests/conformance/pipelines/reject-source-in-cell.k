// A cell cannot keep a source.
import std/seq

std/seq:of(0..3): s |> capture { kept: s }
! as c |> std/seq:count(from: c.kept)
