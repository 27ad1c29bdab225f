// The arm of a capture is a scope.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

rent(size: 1): pair |> capture { n: 0 }
! as c |> give-back(skates: pair)
