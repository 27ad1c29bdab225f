// A text that is longer than its column traps.
import std/io
import std/store

std/store:new(signs, capacity: 4) { text: char[4] }

tor paint { text: string }
paint = std/store:insert(signs) { text } |> std/io:print.ln(text)

paint(text: "café"[0..3]) |> paint(text: "café")
