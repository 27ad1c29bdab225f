tor a {}
| ok i64
| bad string
a => ok 1
tor b { n: i64 }
| fine
| bad i64
b => fine
tor c { n: i64 }
c = _
tor d {}
d = _
a() |> b()
| fine |> _
| bad _ |> _
a() |> c()
a() |> d()
| bad _ |> _
a() |> c()
| bad _ |> _
| worse |> _
