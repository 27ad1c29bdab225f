import std/io

[abstract] pub tor route { path: string } -> string
route -> "404 " ++ path

[abstract] pub tor banner {} -> string

pub tor serve { path: string }
serve = banner(): b |> route(path): r |> print.ln("{{ b:s }}: {{ r:s }}")
