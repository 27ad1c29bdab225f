// A resume value may take an obligation from the arm.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor collect {}
! ask i64 -> i64<!rented>
collect = ask(3): pair |> std/io:print.ln("received") |> give-back(skates: pair)

collect()
! ask size |> rent(size): spare |> rent(size: size + 1): good -> good
