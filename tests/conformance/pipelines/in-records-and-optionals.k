// A source may be a field or be optional.
import std/io
import std/seq

tor halves { n: usize } -> { low: source<usize>, cut: usize, high: source<usize> }
halves -> { low: 0..n / 2, cut: n / 2, high: n / 2..n }

tor total { first: source<usize>, second: ?source<usize> } -> usize
total = std/seq:sum(from: first): a |> if(second == null)
| then -> a
| else |> std/seq:sum(from: second.?): b -> a + b

halves(n: 6): h
|> total(first: h.low): a
|> total(first: h.low, second: h.high): b
|> std/io:print.ln("{{ h.cut:d }} {{ a:d }} {{ b:d }}")

halves(n: 10): { high } |> std/seq:count(from: high): n |> std/io:print.ln("{{ n:d }}")
