import std/io

tor error { cx: i64, self: i64, arms: i64, u8: i64, type: i64, state: i64, koru: i64 }
! defer { align: i64, i32: i64 } -> i64
! ?comptime
| void { test: i64, f80: bool }
| undefined

error = defer(align: cx + self, i32: arms + u8): try |> comptime() |> if(try > type)
| then => void { test: try + state + koru, f80: true }
| else => undefined

tor größe { maß: i64, mas_: i64 } -> i64
größe -> maß - mas_

error(cx: 1, self: 2, arms: 3, u8: 4, type: 5, state: 6, koru: 7)
! defer payload -> payload.align * payload.i32
| void std |> größe(maß: std.test, mas_: 4): index |> print.ln("{{ index:d }} {{ std.f80:any }} \"\\ */ // {s} \u{2028}")
| undefined |> print.ln("undefined")
