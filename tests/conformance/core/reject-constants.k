const { a: b + 1, b: a }
