import std/io

tor nest {} -> { a: i64, inner: { b: string, deep: { c: bool } } }
nest -> { a: 1, inner: { b: "two", deep: { c: true } } }
const { a: 100 }
tor hide { b: i64 }
hide = print.ln("{{ a:d }} {{ b:d }}") |> nest(): { inner: { deep: { c }, b }, a: i64 } |> print.ln("{{ a:d }} {{ b:s }} {{ c:any }}")

hide(b: 5)
nest(): _ |> print.ln("{{ a:d }}")
