tor factor { from: string } -> i64
factor -> if (from == "km") 1000 else 1

[comptime] pub tor metres { n: i64, from: string } -> i64
metres = factor(from): f -> n * f

tor shout { text: string }
shout = std/io:print.ln("{{ text:s }}!")

import std/io

const { times: 2 }

[comptime] pub tor cheer { expr: Expression } -> Source
cheer -> quote { for(0..times) ! each _ |> shout(text: $expr) }
