import std/io

tor count-all {} -> i64
count-all -> 4

pub tor row.get-all {} -> i64
row.get-all = count-all()

// Only this module's tors.
*-all -> *
| Transition t |> print.ln("shelf sees {{ t.source:s }}")
