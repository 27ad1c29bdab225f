import std/io

tor ask {}
! e i64
ask = e(1)
ask() |> ask()
! e v |> std/io:print.ln("{{ v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + v * 0 + w:d }}")
