fn main() {
    koru::koru! {
        import std/input
    }
}
