// A write to a store gives nothing, so it waits for run time like a print.
import std/io
import std/store

std/store:new(dial) { level: 0[i64], lit: false[bool] }

tor turn { to: i64 }
turn = std/store:stored { dial.level: to * to, dial.lit: true }

print.ln("{{ dial.level:d }} {{ dial.lit:any }}")
[comptime] turn(to: 3)
print.ln("{{ dial.level:d }} {{ dial.lit:any }}")
