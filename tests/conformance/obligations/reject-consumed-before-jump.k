// A value from before a label cannot be consumed on a path that jumps.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor lap { n: i64 }
| more
| over
lap = if(n > 0)
| then => more
| else => over

rent(size: 1): pair |> #skate lap(n: 2)
| more |> give-back(skates: pair) |> @skate(n: skate.n - 1)
| over |> _
