// A callee cannot be abandoned while it owes what no inserted call can discharge.
tor draw {} -> i64<unchecked!>
draw -> 7

tor redeem { stub: i64<!unchecked> } -> bool
redeem -> true

tor raffle {}
! called i64
raffle = draw(): stub |> called(stub + 1) |> redeem(stub)

tor wait {}
| ?left
wait = raffle()
! called _ => left
