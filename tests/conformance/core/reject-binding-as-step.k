tor f { n: i64 } -> i64
f = if(n > 0)
| then |> n
| else -> 0
