fn main() {
    koru::koru! {
        import std/io

        std/io:print.ln("wash")
            std/io:print.ln("rinse")
    }
}
