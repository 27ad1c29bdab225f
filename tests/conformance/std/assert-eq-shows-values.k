// A failed `assert.eq` shows both values.
import std/io
import std/testing

tor expect { name: string }
expect = assert.eq(expected: "wren", actual: name) |> print.ln("same")

expect(name: "wren")
expect(name: "tern")
