// A guard that is not static stays, with the arms after it. Calls in dropped arms are never evaluated.
import std/io

[comptime] tor grade { score: i64 }
| pass { score: i64, band: string }
| fail
grade = if(score >= 40)
| then => pass { score, band: if (score > 79) "high" else "low" }
| else => fail

[comptime] tor ratio { a: i64, b: i64 } -> i64
ratio -> a / b

tor report { bar: i64 }
report = grade(score: 64)
| pass { score } when score > 90 |> ratio(a: 1, b: 0): r |> print.ln("{{ r:d }}")
| pass { score } when score > bar |> ratio(a: score, b: 8): r |> print.ln("over the bar, {{ r:d }}")
| pass p |> print.ln("{{ p.band:s }}")
| fail |> ratio(a: 2, b: 0): r |> print.ln("{{ r:d }}")

report(bar: 10) |> report(bar: 70)
