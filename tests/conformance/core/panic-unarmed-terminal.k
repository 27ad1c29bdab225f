import std/io

tor pick {}
| ?empty
| ?!lost
pick => lost

print.ln("before") |> pick()
|* |> print.ln("a catch-all does not take it")
