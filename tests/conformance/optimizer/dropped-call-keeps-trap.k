// A pure call that nothing uses may go, but never with its `assert`, and a costly one is not made before its loop needs it.
import std/io
import std/testing

tor halve { n: i64 } -> i64
halve = assert(n % 2 == 0) -> n / 2

tor share { total: i64, among: i64 } -> i64
share = capture { sum: 0[i64] }
! as c |> for(0..100)
    ! each _ |> captured { sum: c.sum + total / among }
| captured c -> c.sum

tor pay { rounds: usize, from: usize, among: i64 }
pay = capture { paid: 0[i64] }
! as c |> for(0..rounds)
    ! each i when i >= from |> share(total: 12, among): part |> captured { paid: c.paid + part }
| captured c |> std/io:print.ln("{{ c.paid:d }}")

pay(rounds: 0, from: 0, among: 0) |> pay(rounds: 50, from: 50, among: 0) |> pay(rounds: 50, from: 48, among: 4)
halve(n: 4): _ |> std/io:print.ln("even") |> halve(n: 3): _ |> std/io:print.ln("odd")
