// `[pure]` is checked through calls.
import std/io

tor note { n: i64 }
note = std/io:print.ln("{{ n:d }}")

[pure] tor double { n: i64 } -> i64
double = note(n) -> n * 2
