fn main() {
    koru::koru! {
        import std/fmt

        std/fmt:ln("bay {{ 4:d }}")
    }
}
