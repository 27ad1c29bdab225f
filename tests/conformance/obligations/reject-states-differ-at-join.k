// Arms may not leave a value in different states.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor sharpen { skates: i64<!rented> } -> i64<sharp!>
sharpen -> skates

tor shelve { skates: i64<!sharp> }
shelve = _

rent(size: 1): pair |> if(pair > 0)
    | then |> sharpen(skates: pair)
|> std/io:print.ln("joined")
