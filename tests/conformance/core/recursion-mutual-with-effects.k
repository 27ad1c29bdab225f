import std/io

tor even { n: i64 }
! seen string
| yes
| no
tor odd { n: i64 }
! seen string
| yes
| no
even = if(n == 0)
| then => yes
| else |> seen("e") |> odd(n: n - 1)
    ! seen s |> seen(s ++ "<")
    | yes => yes
    | no => no
odd = if(n == 0)
| then => no
| else |> seen("o") |> even(n: n - 1)
    ! seen s |> seen(s ++ ">")
    | yes => yes
    | no => no

even(n: 3)
! seen s |> print.ln(s)
| yes |> print.ln("even")
| no |> print.ln("odd")
