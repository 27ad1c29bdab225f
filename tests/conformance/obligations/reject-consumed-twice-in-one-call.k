// One argument spends a value for the others.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor both { a: i64<!rented>, b: i64<!rented> }
both = give-back(skates: a) |> give-back(skates: b)

rent(size: 1): pair |> both(a: pair, b: pair)
