import std/io

tor insist {} -> i64
! offer { price: i64 } | accept | refuse
insist = #again offer(price: 10)
| refuse |> for(0..3)
    ! each i when i == 1 |> @again(price: again.price - 3)
    -> -1
| accept -> again.price

insist(): price
! offer o when o.price < 5 => accept
! offer _ => refuse
|> print.ln("{{ price:d }}")
