fn main() {
    koru::koru! {
        tor double { n: i64 } -> i64
        double -> n * 2

        double(n: 1, n: 2)
    }
}
