// The call's tag, then the build's, then the untagged implementation, then the only one.
import std/build
import std/io

tor sort {} -> string
sort -> "plain"
sort|quick -> "quick"
sort|merge -> "merge"

tor hash {}
| by string
hash => by "plain"
hash|fnv => by "fnv"
hash|crc => by "crc"

tor only {}
only|one = print.ln("the only one")

std/build:variants { "main:sort": "quick", "main:hash": "crc" }
[!flag(never-set)] std/build:variants { "main:hash": "fnv" }
[flag(never-set)] std/build:variants { "main:sort": "merge" }

sort(): a |> sort|merge(): b |> sort|default(): c |> print.ln("{{ a:s }} {{ b:s }} {{ c:s }}")
hash()
| by name |> print.ln(name)
only()
[comptime] sort(): a |> print.ln(a)
[comptime] sort|merge(): a |> print.ln(a)
