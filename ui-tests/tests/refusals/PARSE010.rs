fn main() {
    koru::koru! {
        tor area { side: i64, side: i64 } -> i64
        area -> side * side
    }
}
