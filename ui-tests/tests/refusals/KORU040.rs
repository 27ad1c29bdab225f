fn main() {
    koru::koru! {
        import std/io

        std/io:print.line("hello")
    }
}
