import std/io

tor trim { text: string } -> string
trim -> text[1..text.len - 1]
tor wrap { text: string }
| made { outer: string, inner: ?string }
wrap = trim(text: "[" ++ text ++ "]"): inner => made { outer: "<" ++ inner ++ ">", inner }

wrap(text: "core")
| made m |> print.ln("{{ m.outer:s }} {{ m.inner.?:s }} {{ m.outer[0]:d }} {{ m.inner == null:any }} {{ m.outer != m.inner.?:any }}")
