// A tap observes an inserted call like a written one.
import std/taps
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

give-back -> *
| done |> std/io:print.ln("seen")

rent(size: 3): _ |> std/io:print.ln("lap")
