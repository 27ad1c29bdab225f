fn main() {
    koru::koru! {
        tor origin {} -> { x: i64 = 0, y: i64 }
        origin -> { x: 0, y: 0 }
    }
}
