fn main() {
    koru::koru! {
        import std/benchmarking

        std/benchmarking:measure(start: 0, passes: 1)
    }
}
