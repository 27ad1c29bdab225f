fn main() {
    koru::koru! {
        [comptime] tor share { sweets: i64, children: i64 } -> i64
        share -> sweets / children

        share(sweets: 12, children: 0)
    }
}
