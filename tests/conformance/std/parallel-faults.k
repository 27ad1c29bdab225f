// What a parallel loop refuses, each at its step.
import std/io
import std/list

tor grow { xs: *std/list:List_i64<list> }
grow = std/list:push(xs, v: 1)

tor shared { xs: *std/list:List_i64<list> }
! seen usize
shared = [parallel]for(0..9)
! each i |> grow(xs)
    |> seen(i)
    |> std/io:readln()
    | line _ |> _
    | eof |> _
    | failed _ |> _

tor shapes { loads: []i64, more: bool }
shapes = [parallel]for(loads)
! each kg |> print.ln("{{ kg:d }}")
|> [parallel]for(0..9, keep: more)
! each i |> print.ln("{{ i:d }}")
|> [parallel]for(0..9)
! each i |> [parallel]for(0..i)
    ! each j |> print.ln("{{ j:d }}")

tor cells {}
cells = capture { a: 1[usize], b: [0[usize]; 4] }
! as t |> [parallel]for(0..4)
    ! each i |> captured { a: t.a + i }
        |> captured { a: t.a * i }
        |> captured { b[i]: i }
    |> [parallel]for(1..4)
    ! each i |> captured { a: @rem(t.a + 1, i) }
    |> [parallel]for(0..4)
    ! each i |> captured { a: t.a + i }
        |> print.ln("{{ t.a:d }}")

tor beside { xs: *std/list:List_i64<list> }
beside = [parallel]grow(xs)
