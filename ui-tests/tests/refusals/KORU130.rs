fn main() {
    koru::koru! {
        tor price {} -> i64
        ! ?discount -> i64
        price = discount(): off -> 100 - off
    }
}
