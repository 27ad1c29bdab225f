// Whatever would panic is an error, overflow too, in every build.
import std/comptime
import std/panic
import std/testing

tor add { a: u8, b: u8 } -> u8
add -> a + b

tor pick { at: usize } -> i64
pick -> [1, 2][at]

tor narrow { n: i64 } -> u8
narrow -> @intCast(n)

tor insist { ok: bool }
insist = assert(ok)

tor quit {}
quit = std/panic:die(msg: "no more")

[comptime] tor even { n: i64 } -> i64
even = if(n % 2 == 0)
| then -> n
| else |> std/comptime:error(message: "odd")

[comptime] add(a: 200, b: 56)
[comptime] pick(at: 2)
[comptime] narrow(n: -1)
[comptime] insist(ok: false)
[comptime] quit()
even(n: 3)
