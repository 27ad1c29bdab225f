import std/io

tor give {}
! note string
| value i64
give = note("n") => value 8
tor text { s: string }
text = print.ln(s)
tor number { n: i64, scale: i64 = 2 }
number = print.ln("{{ n * scale:d }}")

give()
! note |> text()
| value |> number()
