import std/io

for(5..2)
! each _ |> print.ln("never")
| done |> print.ln("empty")
for(1[u8]..4[i32])
! reverse-each i |> print.ln("{{ i:d }}")
for("hé")
! reverse-each byte |> print.ln("{{ byte:d }}")
for(0..3, keep: false)
! each _ |> print.ln("never")
| done |> print.ln("stopped")
for(18446744073709551613[u64]..18446744073709551615[u64])
! each i |> print.ln("{{ i:d }}")
