// The ends of every width print whole, in each base.
import std/io

tor show { low: i128, high: u128, small: i8 }
show = print.ln("{{ low:d }} {{ high:d }}") |> print.ln("{{ low:x }} {{ high:X }} {{ small:b }} {{ small:f:0>6 }}")

show(low: -170141183460469231731687303715884105728, high: 340282366920938463463374607431768211455, small: -128)
print.ln("{{ 5000000000:d }} {{ 0:b }} {{ 'A':c }}{{ 66:c }} {{ 2.5:any }}")
