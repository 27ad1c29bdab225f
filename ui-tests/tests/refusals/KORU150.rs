fn main() {
    koru::koru! {
        [level(2)] import std/profiler
    }
}
