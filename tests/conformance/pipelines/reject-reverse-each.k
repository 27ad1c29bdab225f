// A source runs forwards only.
import std/seq

std/seq:of(0..3): s |> for(s)
! reverse-each _ |> _
