import std/io

tor box
{
    w: i64
    h: i64,
    d: i64 = 2,
}
| size {
    volume: i64
    base: i64
}

box =
    print.ln("measuring") |>
    if(w > 0
        and h > 0)

    // A comment between arms changes nothing.
    | then
        => size {
            volume: w * h * d
            base: w * h
        }
    | else => size { volume: 0, base: 0 }

box(
    w: 2,
    h: 3,
)
        | size s
            |> print.ln("{{ s.volume:d }} {{ s.base:d }}")
