// skip: zig macro (an untagged proc is Rust; in a block, Rust can call `order`, so `unwritten` must be there)
import std/testing
import std/time

tor charge {} -> i64
proc charge { 1 }

tor fee {} -> i64
[pure] proc fee { 2 }

tor unwritten {}

tor order {} -> i64
order = charge(): c |> fee(): f |> unwritten() |> std/time:now() -> c + f

test("nothing is mocked") {
    order()
}

test("all is mocked") {
    charge -> 5
    unwritten = _
    std/time:now -> 0
    order(): n |> assert(n == 7)
}
