// A store is visible above its declaration, a binding hides it, and names may have hyphens.
import std/io
import std/store

tor show { high-score: i64 }
show = std/io:print.ln("{{ high-score:d }} {{ play-time.last-run:d }}")

std/store:stored { high-score: high-score + 1, play_time.last_run: 9 } |> show(high-score: high-score * 2)

std/store:new(high-score) { 20[i64] }
std/store:new(play-time) { last-run: u32 }
