fn main() {
    koru::koru! {
        import std/time

        std/time:now -> 0
    }
}
