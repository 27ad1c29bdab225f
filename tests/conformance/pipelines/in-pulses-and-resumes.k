// A pulse may carry a source, and an arm may resume with one.
import std/io
import std/seq

tor rows { n: usize }
! row source<usize>
rows = for(1..n)
! each i |> std/seq:of(0..i) |> std/seq:select(j => j * i): s |> row(s)

tor gather { n: usize } -> usize
! ask usize -> source<usize>
gather = ask(n): s |> std/seq:sum(from: s)

rows(n: 4)
! row r |> std/seq:sum(from: r): total |> std/io:print.ln("{{ total:d }}")

gather(n: 5): total
    ! ask n |> std/seq:of(0..n) |> std/seq:where(i => i > 2): s -> s
|> std/io:print.ln("{{ total:d }}")
