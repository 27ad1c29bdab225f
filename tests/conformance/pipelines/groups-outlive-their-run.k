// The items of a group own their elements, so they can be kept, returned and read as a source.
import std/io
import std/seq

tor largest { words: []const string } -> []const string
largest = std/seq:group-by(from: words, w => w.len) |> std/seq:order-by-descending(g => g.items.len) |> std/seq:first()
| found g -> g.items
| none -> words

largest(words: ["ash", "beech", "elm", "larch", "oak"]): most |> for(most)
! each word |> std/io:print.ln(word)

std/seq:of(0..7) |> std/seq:group-by(i => i % 3 == 0) |> std/seq:select-many(g => g.items[1..]): rest |> for(rest)
! each i |> std/io:print.ln("{{ i:d }}")
