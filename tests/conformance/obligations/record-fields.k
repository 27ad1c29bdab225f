// Each field has its own obligation. They go in reverse declared order, and destructuring moves them.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor outfit { size: i64 } -> { left: i64<rented!>, fee: i64, right: i64<rented!> }
outfit -> { left: size, fee: 5, right: size + 1 }

outfit(size: 10): both |> std/io:print.ln("fee {{ both.fee:d }}")
outfit(size: 20): both |> give-back(skates: both.left) |> std/io:print.ln("fee {{ both.fee:d }}")
outfit(size: 30): { left } |> give-back(skates: left) |> std/io:print.ln("one")
