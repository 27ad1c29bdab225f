import std/io

tor make { x: i64 } -> { x: i64, y: i64 }
make -> { y: x * 2, x }
tor flip { p: { y: i64, x: i64 } }
| moved { x: i64, y: i64 }
| same { y: i64, x: i64 }
flip = if(p.x == 0)
| then => same p
| else => moved { p.y, x: -p.x }

for([0, 3])
! each n |> make(x: n): p |> flip(p)
    | moved { y, x: i64 } |> print.ln("moved {{ x:d }} {{ y:d }}")
    | same q |> print.ln("same {{ q.x:d }} {{ q.y:d }}")
