// An owed binding cannot leave through an output that does not issue.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor sneak {} -> i64
sneak = rent(size: 1): pair -> pair
