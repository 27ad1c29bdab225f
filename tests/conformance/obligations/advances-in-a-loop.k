// A value that is issued inside a scope may advance there, and is discharged in its last state.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

tor sharpen { skates: i64<!rented> }
| sharp i64<sharp!>
| blunt i64<rented!>
sharpen = if(skates > 0)
| then => sharp skates + 100
| else => blunt skates

tor shelve { skates: i64<!sharp> }
shelve = std/io:print.ln("shelve {{ skates:d }}")

for(0..2)
! each i |> rent(size: i as i64): pair |> sharpen(skates: pair)
    | sharp |> std/io:print.ln("sharp {{ pair:d }}")
    | blunt _ |> std/io:print.ln("blunt")
