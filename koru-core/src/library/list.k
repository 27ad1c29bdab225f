// A growing list of integers. The compiler reads `new(i64)` as `new-i64()`.

pub tor new-i64 {}
| list *List_i64<list!>
| err string

[pure] proc new-i64 { Outcome::List(koru::__private::handles::List_i64::default()) }

[changes] pub tor push { xs: *List_i64<list>, v: i64 }
[pure] proc push { xs.push(v); }

pub tor len { xs: *List_i64<list> } -> usize
[pure] proc len { xs.length() }

pub tor get { xs: *List_i64<list>, i: usize }
| item i64
| out-of-bounds

[pure] proc get { xs.get(i).map_or(Outcome::OutOfBounds, Outcome::Item) }

[changes] pub tor pop { xs: *List_i64<list> }
| item i64
| empty

[pure] proc pop { xs.pop().map_or(Outcome::Empty, Outcome::Item) }

[!|changes] pub tor free { xs: *List_i64<!list> }
[pure] proc free { xs.free(); }
