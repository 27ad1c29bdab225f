fn main() {
    koru::koru! {
        tor double { n: i64 } -> i64
        double -> n * 2

        tor odd { n: i64 } -> i64
        odd -> 1 + double(n)
    }
}
