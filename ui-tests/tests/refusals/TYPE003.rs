fn main() {
    koru::koru! {
        tor double { n: i64 } -> i64
        double -> n * 2

        for(0..3)
        ! each i |> double(n: i)
    }
}
