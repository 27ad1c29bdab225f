import std/io

tor inner {}
! ?log string
inner = if(log)
| then |> log("present")
| else |> print.ln("absent")
tor outer {}
! ?log string
outer = inner()
! log text |> log(text)

inner()
outer()
outer()
! log text |> print.ln(text)
