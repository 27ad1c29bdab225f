// A division runs in 32 bits only while its operand fits them.
import std/io

tor sum { from: usize, to: usize }
sum = capture { plain: 0[usize], signed: 0[i64] }
! as c |> for(from..to)
    ! each i |> captured { plain: c.plain + i % 7 + i / 10, signed: c.signed + @mod(100 - (i as i64), 9) + (100 - (i as i64)) / 3 }
| captured c |> std/io:print.ln("{{ c.plain:d }} {{ c.signed:d }}")

sum(from: 0, to: 500) |> sum(from: 2147483000, to: 2147483646) |> sum(from: 4294967000, to: 4294968000)
