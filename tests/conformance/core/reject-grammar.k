tor a { n: i64 } -> i64
| extra
tor b { n: i64 }
b = if(n > 0)
| then
b = _ |> b(n)
b = if(1 < n < 3) | then |> _
b = if(n | 1 & 2 == 0) | then |> _
b = b(n) |> 5
b = b(n) |> ~b(n)
tor c { p: { x: i64 = 1 } }
tor when {}
