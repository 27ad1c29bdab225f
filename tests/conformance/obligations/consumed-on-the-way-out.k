// A scope may consume an outer value on a path that leaves it for good.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor search { stop: usize } -> usize
search = rent(size: 9): pair |> for(0..3)
    ! each i when i == stop |> give-back(skates: pair) |> std/io:print.ln("early") -> i
|> std/io:print.ln("late") -> 99

search(stop: 1) |> search(stop: 5)
