import std/io

tor plain {} -> Expression
plain -> quote(1)

[comptime|transform] tor number {} -> i64
number -> 1

tor sum { expr: Expression } -> i64
sum -> expr + 1

tor stray { n: i64 } -> i64
stray -> $n

[comptime] tor as-value { source: Source } -> Expression
as-value -> quote($source + 1)

as-value { print.ln("x") }
