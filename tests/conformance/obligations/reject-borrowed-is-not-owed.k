// A borrowed parameter cannot be consumed.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor lend { skates: i64<rented> }
lend = give-back(skates)
