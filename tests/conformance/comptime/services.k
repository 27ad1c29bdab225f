// skip: macro (reads a file)
import std/io
import std/comptime

[comptime] tor lines { text: string } -> usize
lines = capture { n: 0[usize] }
! as t |> for(text)
    ! each c when c == '\n' |> captured { n: t.n + 1 }
| captured c -> c.n

[comptime] tor repeat { n: usize, source: Source } -> Source
repeat -> quote { for(0..$n) ! each _ |> $source }

std/comptime:flag(name: "never-set"): on |> print.ln("{{ on:any }}")

std/comptime:env(name: "KORU_NEVER_SET")
| found v |> print.ln(v)
| missing |> print.ln("missing")

std/comptime:read(path: "parts/two-lines.txt")
| ok text |> lines(text): n |> repeat(n) { print.ln("a line") }
| failed why |> std/comptime:error(message: why)

std/comptime:read(path: "parts/absent.txt")
| ok _ |> _
| failed why |> print.ln(why)
