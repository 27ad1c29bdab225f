// A computed value has no state.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

rent(size: 1): pair |> give-back(skates: pair + 0)
