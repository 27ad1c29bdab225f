// A set of integers.

pub tor new {}
| set *Set_i64<set!>
| err string

[pure] proc new { Outcome::Set(koru::__private::handles::Set_i64::default()) }

[changes] pub tor add { s: *Set_i64<set>, v: i64 }
[pure] proc add { s.add(v); }

pub tor contains { s: *Set_i64<set>, v: i64 }
| yes
| no

[pure] proc contains { if s.contains(v) { Outcome::Yes } else { Outcome::No } }

pub tor count { s: *Set_i64<set> } -> i64
[pure] proc count { s.count() }

[!|changes] pub tor free { s: *Set_i64<!set> }
[pure] proc free { s.free(); }
