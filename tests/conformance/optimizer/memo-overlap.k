// Overlapping recursion is memoized, under a pure tap too; without that none of these would finish.
import std/io

tor rabbits { month: i64 }
| pairs i64
rabbits = if(month < 2)
| then => pairs month
| else |> rabbits(month: month - 1)
    | pairs grown |> rabbits(month: month - 2)
        | pairs born => pairs grown + born

tor note { count: i64 }
note = _

rabbits -> *
| pairs count |> note(count)

tor routes { east: u32, north: u32 } -> u64
routes = if(east == 0 or north == 0)
| then -> 1
| else |> routes(east: east - 1, north): a |> routes(east, north: north - 1): b -> a + b

const { coins: [1, 2, 5, 10, 20, 50] }

[memo] tor change { amount: i64, kind: usize } -> i64
change = cond(amount)
| c left when left == 0 -> 1
| c left when left < 0 or kind == 6 -> 0
| c left |> change(amount: left - coins[kind], kind): with |> change(amount, kind: kind + 1): without -> with + without

rabbits(month: 92)
| pairs count |> std/io:print.ln("{{ count:d }}")
routes(east: 32, north: 32): ways |> std/io:print.ln("{{ ways:d }}")
change(amount: 2000, kind: 0): ways |> std/io:print.ln("{{ ways:d }}")
