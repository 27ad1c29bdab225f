import std/io

[comptime] tor sign { expr: Expression } -> Source
sign -> quote {
    if($expr < 0)
    | then => negative
    | else => other
}

sign(3)
| negative |> print.ln("negative")
| never |> print.ln("dropped")
