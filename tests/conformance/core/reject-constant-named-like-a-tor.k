import std/io

const { f: 1 }
tor f {}
f = std/io:print.ln("{{ f:d }}")
f()
