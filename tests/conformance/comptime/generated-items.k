// A top-level transform may give tors, taps and flows, and use the tors that earlier ones gave.
import std/io
import std/taps

[comptime] tor scalers { names: []const string, by: i64 } -> Source
scalers = if(names.len == 0)
| then -> quote {}
| else |> scalers(names: names[1..], by: by + 1): rest |> cond(names[0])
    | c name -> quote {
        tor $name { n: i64 } -> i64
        $name -> n * $by
        $rest
    }

[comptime] tor traced { name: string } -> Source
traced -> quote {
    tap($name): v |> print.ln("{{ $name:s }} gave {{ v:d }}")
    print.ln("tracing {{ $name:s }}")
}

scalers(names: ["double", "triple"], by: 2)
traced(name: "triple")

double(n: 5) |> triple(): n |> print.ln("{{ n:d }}")
