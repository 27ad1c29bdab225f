// Tests are checked, but neither they nor their mocks are part of the program.
import std/io
import std/testing

tor stock {} -> i64
stock -> 3

tor report {}
report = stock(): n |> print.ln("{{ n:d }}")

tor unwritten {} -> i64

tor later {} -> i64
later = unwritten()

report()

test(a mock holds for its test alone) {
    stock -> 9
    unwritten -> 1
    report() |> later(): n |> assert.eq(expected: 1, actual: n)
}
