// What one arm consumed is spent after the join.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

rent(size: 1): pair |> if(pair > 0)
    | then |> give-back(skates: pair)
|> std/io:print.ln("{{ pair:d }}")
