// A row is in reach of a pipeline's element expressions, and a source can be a query whose consumer inserts.
import std/io
import std/seq
import std/store

std/store:new(herd, capacity: 8) { name: char[8], age: usize }

tor ages {}
! age usize

ages = std/store:query(herd)
! query goat |> age(goat.age)

std/store:insert(herd) { name: "Ada", age: 3 } |> std/store:insert(herd) { name: "Bo", age: 10 }

for(source ages())
! each years |> std/store:insert(herd) { name: "kid", age: years / 3 }

std/store:query(herd)
! query goat when goat.age > 1 |> std/seq:of(0..3) |> std/seq:select(n => n * goat.age + herd.len) |> std/seq:sum(): total
    |> std/io:print.ln("{{ goat.name:s }} {{ total:d }}")

std/store:query(herd)
! first goat |> for(herd[goat].name)
    ! each byte |> std/store:stored { goat.name: "{{ byte:c }}!" } |> std/io:print(herd[goat].name)
| none |> _
