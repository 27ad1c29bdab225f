tor f { _: i64 }
f = _
