// An omitted optional terminal is an empty arm, so its payload is discharged.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor maybe { size: i64 }
| ?got i64<rented!>
| ?sold-out
maybe = if(size > 0)
| then => got size

maybe(size: 5) |> std/io:print.ln("after")

rent(size: 1): mine |> maybe(size: 0)
    | got other |> give-back(skates: mine)
|> std/io:print.ln("joined")
