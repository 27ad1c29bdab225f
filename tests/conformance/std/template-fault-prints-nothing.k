// A template whose hole faults prints nothing, and earlier output is kept.
import std/io

tor share { total: i64, heads: i64 }
share = print.ln("each gets {{ total / heads:d }}")

share(total: 6, heads: 3)
share(total: 6, heads: 0)
