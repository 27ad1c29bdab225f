import std/io
import std/time

tor roll {} -> i64
proc roll { 4 }

[comptime] tor lucky {} -> i64
lucky = roll(): r -> r + 3

lucky(): n |> print.ln("{{ n:d }}")
[comptime] std/time:now(): t |> print.ln("{{ t:d }}")
