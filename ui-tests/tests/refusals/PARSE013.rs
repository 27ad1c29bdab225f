fn main() {
    koru::koru! {
        tor rows { table: [4_000_000_000]i64 } -> usize
        rows -> table.len
    }
}
