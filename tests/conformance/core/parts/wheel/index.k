import std/io
import parts/engine

const { inches: 17 }
pub tor size {} -> i64
size -> inches

print.ln("wheel loaded")
