// The program's arguments. Argument 0 names the program.

[outside] pub tor count {} -> usize
proc count { koru::__private::arguments::count() }

[outside] pub tor all {} -> []string
proc all { koru::__private::arguments::all() }

[outside] pub tor rest {} -> []string
proc rest { koru::__private::arguments::rest() }

[outside] pub tor get { index: usize }
| arg string
| out-of-bounds

proc get { koru::__private::arguments::get(index).map_or(Outcome::OutOfBounds, Outcome::Arg) }
