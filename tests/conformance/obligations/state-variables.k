// A state variable hands the state of an argument on to an output.
import std/io

tor twice { x: f64<U: _> } -> f64<U>
twice -> x

tor larger { a: f64<U: m|m/s>, b: f64<U: m|m/s> } -> f64<U>
larger = if(a > b)
| then -> a
| else -> b

tor show { speed: f64<m/s> }
show = std/io:print.ln("{{ speed:f }}")

twice(x: 2.5<m/s>): v |> larger(a: v, b: 1.5<m/s>) |> show()
