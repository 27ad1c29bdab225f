// The fold walks private tors of other modules, and a quote's names mean what they meant there.
// skip: macro (imports a file)
import std/io
import parts/units

const { times: 5 }

tor shout { text: string }
shout = print.ln("the caller's own")

parts/units:metres(n: 3, from: "km"): m |> print.ln("{{ m:d }}")
parts/units:cheer("go " ++ "on")
