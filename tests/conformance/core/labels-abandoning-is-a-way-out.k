import std/io

tor s {}
! e
| go
s = e() => go
tor f {}
| out
f = #a s()
! e => out
| go |> @a
f() | out |> std/io:print.ln("out")
