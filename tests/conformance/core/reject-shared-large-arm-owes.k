tor ask {}
! rate i64 -> i64
ask = rate(1)
ask() |> ask()
! rate v |> if(v > 1)
    | then -> v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0
