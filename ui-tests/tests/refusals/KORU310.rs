fn main() {
    koru::koru! {
        [comptime] tor cube { n: i64 } -> i64
        cube -> n * n * n

        tor volume { side: i64 } -> i64
        volume = cube(n: side)
    }
}
