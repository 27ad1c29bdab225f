// A list holds only `i64`.
import std/list

std/list:new(f64)
| list _ |> _
| err _ |> _
