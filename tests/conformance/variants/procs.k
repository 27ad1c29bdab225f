// A proc wins over Koru, and taps see every variant alike.
// skip: zig (it would choose the Zig procs)
import std/io
import std/taps

tor name {} -> string
name -> "koru"
proc name|rust { "rust".into() }
proc name|zig { return "zig"; }
proc name|rust(lean) { "lean rust".into() }
name|slow -> "slow koru"

tap(name): v |> print.ln(v)

name() |> name|lean() |> name|slow()
