fn main() {
    koru::koru! {
        tor double { expr: Expression } -> i64
        double -> expr * 2
    }
}
