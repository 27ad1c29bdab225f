import std/io

tor event {}
event = std/io:print.ln("e")
tor const.x {}
tor state {}
state = std/io:print.ln("s")
tor test { n: i64 }
test = std/io:print.ln("t")
tor proc {}
proc = std/io:print.ln("p")
tor tap { n: i64 }
tap = std/io:print.ln("tap")
std/io:print.ln("0") |> event()
state()
test(n: 1)
proc()
tap(n: 1)
