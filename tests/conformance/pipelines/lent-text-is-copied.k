// Lent text stays whole in a buffer.
import std/io
import std/seq
import std/string

tor words { text: string }
! word string
words = std/string:split(s: text, sep: " ")
! piece p |> word(p)
| done _ |> _

std/seq:group-by(from: source words(text: "to be or not to be"), w => w) |> std/seq:order-by(g => g.key): groups |> for(groups)
! each g |> std/io:print.ln("{{ g.key:s }} {{ g.items.len:d }}")
