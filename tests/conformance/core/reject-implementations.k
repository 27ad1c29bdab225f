tor one {} -> i64
one -> 1
one -> 2
undeclared -> 3
tor hollow {}
hollow()
