// A hash map to integers. The compiler fills in the name of the handle and the type of the keys.

pub tor new {}
| map *MAP<map!>
| err string

[pure] proc new { Outcome::Map(koru::__private::handles::MAP::default()) }

[changes] pub tor set { m: *MAP<map>, k: KEY, v: i64 }
[pure] proc set { m.set(k, v); }

pub tor get { m: *MAP<map>, k: KEY }
| value i64
| missing

[pure] proc get { m.get(k).map_or(Outcome::Missing, Outcome::Value) }

pub tor contains { m: *MAP<map>, k: KEY }
| yes
| no

[pure] proc contains { if m.get(k).is_some() { Outcome::Yes } else { Outcome::No } }

pub tor count { m: *MAP<map> } -> i64
[pure] proc count { m.count() }

[!|changes] pub tor free { m: *MAP<!map> }
[pure] proc free { m.free(); }
