// skip: file zig release (Rust steps)
// Templates keep their order with Rust's own printing, inside a line too.
import std/io

tor count { n: usize }
! beat usize
count = for(0..n)
! each i |> print("(") |> beat(i) |> print.ln(")")

print!("a") |> print("b") |> println!("c") |> count(n: 2)
! beat i |> print!("{i}") |> print("{{ i:d }}")
println!("end")
