// `if`, `for`, `capture` and a label may head an evaluated flow.
import std/io

const { days: 7 }

tor halve { n: i64, rounds: i64 }
| even { n: i64, rounds: i64 }
| odd i64
halve = if(n % 2 == 0)
| then => even { n: n / 2, rounds: rounds + 1 }
| else => odd rounds

[comptime] if(days > 5)
| then |> print.ln("long")
| else |> print.ln("short")

[comptime] for(0..3)
! each i |> print.ln("day {{ i:d }}")
| done |> print.ln("over")

[comptime] capture { squares: [0u16; 5], sum: 0[usize] }
! as t |> for(0..5)
    ! reverse-each i |> captured { squares[i]: (i * i) as u16, sum: t.sum * 10 + i }
| captured { squares, sum } |> for(squares)
    ! each s |> print("{{ s:d }} ")
    | done |> print.ln("{{ sum:d }}")

[comptime] #again halve(n: 96, rounds: 0)
| even e |> @again(e.n, e.rounds)
| odd rounds |> print.ln("{{ rounds:d }} halvings")
