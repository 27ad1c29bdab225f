// A `Source` is an inline subflow, and a spliced block keeps the caller's bindings, cells and effects.
import std/io

[comptime] tor clamp { expr: Expression, most: i64 } -> Source
clamp -> quote {
    cond($expr)
    | c v when v > $most -> $most
    | c v -> v
}

[comptime] tor unless { expr: Expression, source: Source } -> Source
unless -> quote {
    if(!$expr)
    | then |> $source
}

[comptime] tor nothing {} -> Source
nothing -> quote {}

tor odds { below: usize } -> usize
! odd usize
odds = capture { count: 0[usize] }
! as t |> for(0..below)
    ! each v |> unless(v % 2 == 0) { odd(v) |> captured { count: t.count + 1 } }
| captured c -> c.count

tor limited { v: i64 } -> i64
limited = clamp(v * 2, most: 10)

odds(below: 5): n
! odd v |> clamp(v as i64 * 4, most: 9): c |> nothing() |> print.ln("{{ c:d }}")
|> print.ln("{{ n:d }} odd")

limited(v: 4): a |> limited(v: 6): b |> print.ln("{{ a:d }} {{ b:d }}")
