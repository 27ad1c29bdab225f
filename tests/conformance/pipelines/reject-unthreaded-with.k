// Only `from` is threaded.
import std/seq

std/seq:of(0..3): other |> std/seq:of(0..2) |> std/seq:concat()
