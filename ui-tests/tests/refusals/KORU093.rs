fn main() {
    koru::koru! {
        tor double { n: i64 } -> i64
        double -> n * 2

        tor minus { a: i64, b: i64 } -> i64
        minus -> a - b

        double(n: 21) |> minus()
    }
}
