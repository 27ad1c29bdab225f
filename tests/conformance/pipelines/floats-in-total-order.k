// Floats order totally: -0.0 comes before 0.0.
import std/io
import std/seq

std/seq:of([0.0, 2.5, -0.0, 1.0]) |> std/seq:min()
| found least |> std/io:print.ln("{{ 1.0 / least < 0.0:any }}")
| none |> _

std/seq:of([-0.0, -3.0, 0.0]) |> std/seq:max()
| found most |> std/io:print.ln("{{ 1.0 / most > 0.0:any }}")
| none |> _

std/seq:of([0.0, 2.5, -0.0, -1.0]) |> std/seq:enumerate() |> std/seq:order-by(e => e.item): sorted |> for(sorted)
! each e |> std/io:print.ln("{{ e.index:d }}")

std/seq:of(["pear", "Plum", "fig"]) |> std/seq:max()
| found word |> std/io:print.ln(word)
| none |> _

std/seq:of([true, false]) |> std/seq:min()
| found flag |> std/io:print.ln("{{ flag:any }}")
| none |> _
