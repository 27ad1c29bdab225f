// Every kind of value comes out as a literal of its declared type, with run-time widths and rounding.
import std/io

[comptime] tor sample {} -> { small: u8, third: f32, big: u128, low: i64, name: string, none: ?i64, some: ?string }
sample -> {
    small: 200u8 +% 100,
    third: 1f32 / 3,
    big: ~0u128,
    low: -9223372036854775808,
    name: "é\"{x}\\" ++ "\n",
    none: null,
    some: "here",
}

[comptime] tor grid {} -> [2][2]{ on: bool }
grid -> [[{ on: true }, { on: false }], [{ on: false }, { on: true }]]

[comptime] tor tail { xs: []const i64 } -> []const i64
tail -> xs[1..]

[comptime] tor divide { a: f64, b: f64 } -> f64
divide -> a / b

sample(): s |> print("{{ s.small:d }} {{ s.third:any }} {{ s.big:d }} {{ s.low:d }} {{ s.name:s }}")
|> print.ln("{{ s.none orelse 5:d }} {{ s.some.?:s }}")

grid(): g |> for(0..2)
! each i |> print.ln("{{ g[i][1].on:any }}")

tail(xs: [4, 5, 6]): rest |> tail(xs: rest): last |> print.ln("{{ rest.len:d }} {{ last[0]:d }}")

divide(a: 1, b: 0): up |> divide(a: 0, b: 0): nan |> divide(a: -1, b: up): zero
|> print.ln("{{ up > 1e308:any }} {{ nan == nan:any }} {{ 1 / zero < 0:any }}")
