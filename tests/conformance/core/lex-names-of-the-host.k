// Names that generated code or its host also uses mean only what the program says.
import std/io

tor main { std: i64 } -> i64
main -> std + 1
tor koru { handler: i64, core: i64 }
! pulse { outcome: i64 }
| outcome { handler: i64 }
| some i64
| none
koru = pulse(outcome: handler) => outcome { handler: core }
tor u8 { i64: i64, Some: i64, None: i64 } -> i64
u8 -> i64 + Some + None
tor a.b {} -> i64
a.b -> 1
tor a-b {} -> i64
a-b -> 2

main(std: 1): result |> koru(handler: result, core: 7)
! pulse payload |> print.ln("{{ payload.outcome:d }}")
| outcome value |> print.ln("{{ value.handler:d }}")
| some _ |> _
| none |> _
u8(i64: 1, Some: 2, None: 3): ok |> a.b(): x |> a-b(): y |> print.ln("{{ ok:d }} {{ x:d }} {{ y:d }}")
