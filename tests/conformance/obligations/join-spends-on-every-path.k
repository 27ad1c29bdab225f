// What one arm consumes is discharged at the end of the others, before the step that joins them.
import std/io

tor rent { size: i64 } -> i64<rented!>
rent -> size

tor give-back { skates: i64<!rented> }
give-back = std/io:print.ln("back {{ skates:d }}")

for(0..2)
! each i |> rent(size: 1): a |> rent(size: 2): b |> if(i == 0)
        | then |> give-back(skates: a) |> std/io:print.ln("by hand")
    |> std/io:print.ln("joined")
