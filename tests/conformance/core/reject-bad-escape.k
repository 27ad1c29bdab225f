// skip: macro (rustc lexes a block)
import std/io

print.ln("\x80")
