// Running a parameter is impure, though running a source made here is not.
import std/seq

[pure] tor triangle { n: usize } -> usize
triangle = std/seq:of(0..n) |> std/seq:sum()

[pure] tor total { from: source<usize> } -> usize
total = std/seq:sum(from)
