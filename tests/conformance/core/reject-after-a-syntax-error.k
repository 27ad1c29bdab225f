// An item that does not parse hides no fault that has nothing to do with it.
tor f { n: i64 }
f = g()
tor h { n i64 }
tor k {} -> i64
k -> zz
