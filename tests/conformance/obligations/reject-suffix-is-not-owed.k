// A suffix gives a state, never an obligation.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

give-back(skates: 4<rented>)
