// A false assert traps with its text and its line, and earlier output is kept.
import std/io
import std/testing

tor load { kg: i64 }
load = assert.ok() |> assert.eq(expected: kg, actual: kg) |> assert(kg < 10 and kg > 0) |> print.ln("loaded")

load(kg: 3)
load(kg: 12)
