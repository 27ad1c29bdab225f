// Floats are not compared for equality.
import std/seq

std/seq:of([1.5, 2.5]) |> std/seq:distinct() |> std/seq:count()
