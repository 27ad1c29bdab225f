tor add { a: i64, b: i64 } -> i64
add -> a + b
add(1, b: 2)
add(a: 1, a: 2, b: 3)
add(a: 1, c: 2)
add(a: 1)
add(a: 1, b: 2): sum |> add(sum, b: 1)
tor point {} -> { x: i64, y: i64 }
point -> { x: 1 }
tor other {} -> { x: i64 }
other -> { x: 1, z: 2 }
