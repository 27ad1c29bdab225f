// Each declaration here breaks one rule.
import std/store
import std/grid
import std/indexes

std/store:new(good, capacity: 4) { n: i64, x: f64 }
std/store:new(single) { n: i64 }
std/grid:new(good, size: 4) { n: 0[i64] }
std/store:new(a, capacity: 0) { n: i64 }
std/store:new(b, capacity: 2 + 2) { n: i64 }
std/store:new(c, capacity: 99999999999) { n: i64 }
std/store:new(d) {}
std/store:new(e) { n: i64, n: i64 }
std/store:new(f, capacity: 2) { len: i64 }
std/store:new(g) { name: char[8] }
std/store:new(h, capacity: 2) { name: string }
std/store:new(i, capacity: 2) { name: "toolong"[char[3]] }
std/store:new(j) { n: i64, f64 }
std/store:new(k) { n: 5 }
std/store:new(l) { n: 300[u8] }
std/store:new(m, size: 4) { n: i64 }
std/grid:new(n) { n: 0[i64] }
std/grid:new(o, size: 4, dimensions: 2x2) { n: 0[i64] }
std/grid:new(p, dimensions: 3x0) { n: 0[i64] }
[layout(tiled)]std/grid:new(q, size: 4) { n: 0[i64] }
std/indexes:store(good, x)
std/indexes:store(good, y)
std/indexes:store(single, n)
std/indexes:store(nowhere, n)

tor late {}
late = std/store:new(inner) { n: i64 }

std/store:clear(good)
