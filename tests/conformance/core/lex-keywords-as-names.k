// Only eight words are reserved. Rust's and Zig's keywords are ordinary names.
import std/io

tor match { type: i64, loop: i64, return: i64, self: i64, fn: i64 }
! yield i64
| error { else: i64, struct: i64 }
| break
match = yield(type + loop) |> if(return > self)
| then => error { else: fn, struct: return }
| else => break

tor sha-256 { var: i64, const: i64, tor: i64 } -> i64
sha-256 -> var * const + tor

match(type: 1, loop: 2, return: 4, self: 3, fn: 5)
! yield async |> print.ln("{{ async:d }}")
| error { else, struct } |> print.ln("{{ else:d }} {{ struct:d }}")
| break |> print.ln("break")
sha-256(var: 2, const: 3, tor: 4): crate |> print.ln("{{ crate:d }}")
