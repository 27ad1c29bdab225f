import std/io

tor pick { n: i64 }
| got i64
| ?!lost string
pick = if(n > 0)
| then => got n
| else => lost "none"

pick(n: 1)
| got v |> print.ln("{{ v:d }}")
pick(n: 0)
| got v |> print.ln("{{ v:d }}")
| lost why |> print.ln(why)
