import std/io

tor größe { höhe: i64, 幅: i64 }
| été string
größe => été if (höhe > 幅) "hoch ✓" else "breit \u{1F600}"

größe(höhe: 2, 幅: 1)
| été wort |> print.ln("{{ wort:s }} {{ wort.len:d }}")
größe(höhe: 1, 幅: 2)
| été wort |> print.ln("{{ wort:s }} {{ 'é' + 0:d }}")
