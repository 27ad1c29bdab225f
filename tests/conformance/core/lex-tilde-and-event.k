import std/io

~event tick { n: i64 }
| ok i64
~tick => ok n + 1
~tick (n: 1)
| ok v |> print.ln("{{ v:d }}")
tor bare {}
bare = print.ln("bare")
bare
bare |> bare
