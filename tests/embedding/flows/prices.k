pub tor unit {} -> i64
unit -> 250
