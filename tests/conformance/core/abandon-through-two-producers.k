import std/io

tor inner { n: usize }
! item usize
| spent
inner = for(0..n)
! each i |> item(i) |> print.ln("inner resumed")
| done => spent

tor outer {}
! pair { a: usize, b: usize }
| finished
outer = inner(n: 2)
! item a |> inner(n: 2)
    ! item b |> pair(a, b)
    | spent |> print.ln("row spent")
| spent => finished

tor find {}
| found usize
| missing
find = outer()
! pair p when p.a == 1 => found p.a * 10 + p.b
| finished => missing

find()
| found v |> print.ln("found {{ v:d }}")
| missing |> print.ln("missing")
