import std/io

capture { table: [0[i64]; 300_000] }
! as t |> for(0..t.table.len)
    ! each i |> captured { table[i]: i as i64 }
| captured all |> print.ln("{{ all.table[299_999]:d }}")
