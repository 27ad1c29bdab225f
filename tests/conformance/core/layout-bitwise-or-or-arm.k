import std/io

tor mix { a: u8, b: u8 } -> u8
mix = if(a > b) | then -> a | b | else -> a | 16

mix(a: 4, b: 1): x |> mix(a: 1, b: 4): y |> print.ln("{{ x:d }} {{ y:d }}")
