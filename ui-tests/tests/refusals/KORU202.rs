fn main() {
    koru::koru! {
        tor max-len {} -> i64
        max-len -> 80

        tor max_len {} -> i64
    }
}
