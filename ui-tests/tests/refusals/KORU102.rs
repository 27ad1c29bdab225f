fn main() {
    koru::koru! {
        tor halve { n: i64 }
        | half i64
        halve -> n / 2
    }
}
