// skip: macro (only a program runs the statements of its modules)
import std/io
import app/parts/engine
import parts/wheel
import parts.wheel

const { size: 1 }
tor start {}
start = print.ln("main's own start")

start() |> app/parts/engine:start(turns: 2)
! turned n |> parts/wheel:size(): inches |> print.ln("{{ n:d }} {{ inches:d }} {{ size:d }}")
