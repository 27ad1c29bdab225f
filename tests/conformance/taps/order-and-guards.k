// Observers run last declared first, after the caller's guards and before its arm. A guard skips only its own.
import std/io
import std/taps

tor weigh { kg: i64 }
| light
| heavy { kg: i64, over: i64 }
| ?empty
weigh = cond(kg)
| c k when k == 0 => empty
| c k when k > 20 => heavy { kg, over: kg - 20 }
| c _ => light

tor freight {}
freight = print.ln("freight")

tor parcel {}
parcel = print.ln("parcel")

tap(weigh)
| heavy { over } when over > 50 |> print.ln("far over, by {{ over:d }}")
| heavy |> print.ln("heavy {{ heavy.kg:d }}")
| empty |> print.ln("empty")

tap(weigh -> freight) |> print.ln("to freight")

for([0, 5, 25, 90])
! each kg |> weigh(kg)
    | heavy heavy when heavy.kg > 80 |> freight()
    | heavy _ |> parcel()
    | light |> _
