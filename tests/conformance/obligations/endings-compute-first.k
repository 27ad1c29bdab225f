// An ending computes its value, then discharges; a value given to an issuing output is transferred.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor swap { size: i64 } -> i64<rented!>
swap = rent(size): old |> rent(size: old + 1): new -> new

tor measure { size: i64 } -> i64
measure = rent(size): pair -> pair * 2

swap(size: 40): mine |> measure(size: 7): twice |> std/io:print.ln("{{ mine:d }} {{ twice:d }}")
