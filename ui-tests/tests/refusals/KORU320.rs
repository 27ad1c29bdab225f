koru::koru! {
    import std/io

    [pure] tor double { n: i64 } -> i64
    double = std/io:print.ln("doubling") -> n * 2
}

fn main() {}
