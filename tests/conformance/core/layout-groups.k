import std/io

tor side { n: i64 }
| left
| right
side = if(n < 0) | then => left | else => right

(side(n: -1) | left |> print.ln("l") | right |> print.ln("r")) |> print.ln("after")
for(0..2) ! each i |> (if(i == 0) | then |> print.ln("zero") | else |> print.ln("one")) |> print.ln("next") | done |> print.ln("done")
print.ln("a") |> (
    side(n: 1)
    | left |> print.ln("l")
    | right |> print.ln("r")
    |> print.ln("joined")
) |> print.ln("b")
