// Each step here breaks one rule.
import std/io
import std/store
import std/grid

std/store:new(till) { cash: i32, rate: f32 }
std/store:new(crates, capacity: 4) { code: i64, tag: "x"[char[2]] }
std/grid:new(bins, size: 4) { load: 0[i64] }

std/io:print.ln("{{ till.coins:d }}")
std/io:print.ln("{{ till:d }}")
std/io:print.ln("{{ till.len:d }}")
std/io:print.ln("{{ crates.code:d }}")
std/io:print.ln("{{ crates[0].code:d }}")
std/io:print.ln("{{ till[crates.len].cash:d }}")
std/io:print.ln("{{ bins[1, 1].load:d }}")
std/io:print.ln("{{ bins[0.5].load:d }}")
std/store:stored { crates.len: 0 }
std/store:stored { till.cash: 1, till.cash: 2 }
std/store:stored { till.cash: bins[0].load }
std/store:stored { till.cash: 0.5 }
std/store:stored { till.rate: 0.5[f64] }
std/store:stored { safe.cash: 1 }
std/store:stored { bins[0].load: 1 }
std/store:stored {}
std/grid:stored { till.cash: 1 }
std/grid:stored { bins[0].load: 1, bins[0].load: 2 }
std/store:insert(till) { cash: 1 }
std/store:insert(bins) { load: 1 }
std/store:insert(crates) { tag: "a" }
std/store:insert(crates) { code: 1, code: 2 }
std/store:insert(crates) { code: 1, kg: 2 }
std/store:insert(crates) { code: 1, tag: "abc" }
std/store:take(crates)
std/store:clear(till)
