import std/io

for([{ a: 1, b: "x" }, { b: "y" ++ "z", a: 2 }]) ! each r |> std/io:print.ln("{{ r.a:d }}{{ r.b:s }}")
for([[1, 2], [3, 4]]) ! each r |> std/io:print.ln("{{ r[1]:d }}")
for([1, 2.5]) ! each r |> std/io:print.ln("{{ r:f }}")
for([{ a: 1u8 }, { a: 2 }]) ! each r |> std/io:print.ln("{{ r.a:d }}")
