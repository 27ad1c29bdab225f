import std/io

capture { n: 3[usize], items: [1, 2, 3] }
! as t |> for(0..t.n)
    ! each i |> captured { n: t.n + 1 }
    |> for(t.items)
        ! each item |> captured { items[2]: 50 } |> print.ln("{{ item:d }}")
| captured last |> print.ln("{{ last.n:d }} {{ last.items[2]:d }}")
